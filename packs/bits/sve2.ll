; SVE2 has these only for vectors, so each goes through the first lane of one.

define i32 @deposit32(i32 %value, i32 %mask) {
  %values = insertelement <vscale x 4 x i32> poison, i32 %value, i64 0
  %masks = insertelement <vscale x 4 x i32> poison, i32 %mask, i64 0
  %all = call <vscale x 4 x i32> @llvm.aarch64.sve.bdep.x(<vscale x 4 x i32> %values, <vscale x 4 x i32> %masks)
  %first = extractelement <vscale x 4 x i32> %all, i64 0
  ret i32 %first
}

define i64 @deposit64(i64 %value, i64 %mask) {
  %values = insertelement <vscale x 2 x i64> poison, i64 %value, i64 0
  %masks = insertelement <vscale x 2 x i64> poison, i64 %mask, i64 0
  %all = call <vscale x 2 x i64> @llvm.aarch64.sve.bdep.x(<vscale x 2 x i64> %values, <vscale x 2 x i64> %masks)
  %first = extractelement <vscale x 2 x i64> %all, i64 0
  ret i64 %first
}

define i32 @extract32(i32 %value, i32 %mask) {
  %values = insertelement <vscale x 4 x i32> poison, i32 %value, i64 0
  %masks = insertelement <vscale x 4 x i32> poison, i32 %mask, i64 0
  %all = call <vscale x 4 x i32> @llvm.aarch64.sve.bext.x(<vscale x 4 x i32> %values, <vscale x 4 x i32> %masks)
  %first = extractelement <vscale x 4 x i32> %all, i64 0
  ret i32 %first
}

define i64 @extract64(i64 %value, i64 %mask) {
  %values = insertelement <vscale x 2 x i64> poison, i64 %value, i64 0
  %masks = insertelement <vscale x 2 x i64> poison, i64 %mask, i64 0
  %all = call <vscale x 2 x i64> @llvm.aarch64.sve.bext.x(<vscale x 2 x i64> %values, <vscale x 2 x i64> %masks)
  %first = extractelement <vscale x 2 x i64> %all, i64 0
  ret i64 %first
}
