// The values that a rule's gates work on. A row is a vector of 128 cells.

// What a rule needs to know of each cell of a row together with its west and east neighbours. For a rule
// that only counts, that is the two binary digits of their sum. For any other, see `whole`.
struct Spread {
    first: vec4u,
    second: vec4u,
}

struct Rows {
    upper: vec4u,
    lower: vec4u,
}
