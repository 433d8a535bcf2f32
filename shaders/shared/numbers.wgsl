// Arithmetic on 32 numbers at once, modulo 2^BITS. Word k holds binary digit k of each.

alias Numbers = array<u32, BITS>;

fn everywhere(value: i32) -> Numbers {
    var numbers: Numbers;
    for (var k = 0u; k < BITS; k++) {
        numbers[k] = 0u - ((u32(value) >> k) & 1u);
    }
    return numbers;
}

// Returns the numbers of `these` at the `places`, and those of `others` elsewhere.
fn chosen(places: u32, these: Numbers, others: Numbers) -> Numbers {
    var numbers: Numbers;
    for (var k = 0u; k < BITS; k++) {
        numbers[k] = (these[k] & places) | (others[k] & ~places);
    }
    return numbers;
}

// Moves each number up by some `places`, and brings in zeros.
fn moved(given: Numbers, places: u32) -> Numbers {
    var numbers: Numbers;
    for (var k = 0u; k < BITS; k++) {
        numbers[k] = given[k] << places;
    }
    return numbers;
}

fn plus(a: Numbers, b: Numbers) -> Numbers {
    var numbers: Numbers;
    var carry = 0u;
    for (var k = 0u; k < BITS; k++) {
        numbers[k] = a[k] ^ b[k] ^ carry;
        carry = (a[k] & b[k]) | (carry & (a[k] | b[k]));
    }
    return numbers;
}

// Returns, at each place, the sum of the numbers up to it.
fn running_totals(given: Numbers) -> Numbers {
    var totals = plus(given, moved(given, 1u));
    totals = plus(totals, moved(totals, 2u));
    totals = plus(totals, moved(totals, 4u));
    totals = plus(totals, moved(totals, 8u));
    return plus(totals, moved(totals, 16u));
}

// Reads the lowest `bits` digits as signed numbers. A compiler can then drop the gates that made the other digits.
fn signed(given: Numbers, bits: u32) -> Numbers {
    var numbers: Numbers;
    var sign = 0u;
    for (var k = 0u; k < BITS; k++) {
        sign = select(sign, given[k], k < bits);
        numbers[k] = sign;
    }
    return numbers;
}

// Returns the places whose number is `least` or more.
fn at_least(given: Numbers, least: i32) -> u32 {
    let bound = everywhere(least);
    var places = ~0u;
    for (var k = 0u; k < BITS; k++) {
        places = (given[k] & places) | (~bound[k] & (given[k] | places));
    }
    return places;
}
