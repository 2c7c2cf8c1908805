; PMULL gives the whole product, and each builtin is 64 of its bits.

define internal i64 @window(i64 %a, i64 %b, i128 %lowest) {
  %bytes = call <16 x i8> @llvm.aarch64.neon.pmull64(i64 %a, i64 %b)
  %product = bitcast <16 x i8> %bytes to i128
  %shifted = lshr i128 %product, %lowest
  %bits = trunc i128 %shifted to i64
  ret i64 %bits
}

define i64 @clmul(i64 %a, i64 %b) {
  %bits = call i64 @window(i64 %a, i64 %b, i128 0)
  ret i64 %bits
}

define i64 @clmulh(i64 %a, i64 %b) {
  %bits = call i64 @window(i64 %a, i64 %b, i128 64)
  ret i64 %bits
}

define i64 @clmulr(i64 %a, i64 %b) {
  %bits = call i64 @window(i64 %a, i64 %b, i128 63)
  ret i64 %bits
}
