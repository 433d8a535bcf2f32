// Ends every submission, by adding its number to a running sum. `src/gpu/submission.rs` says why.

struct Receipt {
    sum: u32,
    latest_number: u32,
}

@group(0) @binding(0) var<storage, read_write> receipt: Receipt;

@compute @workgroup_size(1)
fn sign_receipt() {
    receipt.sum += receipt.latest_number;
}
