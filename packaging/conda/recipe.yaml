# scripts/package-conda builds this, and sets the variables.
package:
  name: tailor
  version: ${{ env.get("TAILOR_VERSION") }}

source:
  path: ../..

build:
  script:
    file: build.sh
    env:
      CARGO_HOME: ${{ env.get("TAILOR_CARGO_HOME") }}
      CARGO_TARGET_DIR: ${{ env.get("TAILOR_TARGET_DIR") }}
  # The commands find LLVM beside themselves, and the plugins inside them must stay as they are.
  prefix_detection:
    ignore: true

requirements:
  build:
    - rust >=1.95
    - clangxx 22.1.*
    - clangdev 22.1.*
    - llvmdev 22.1.*
    - binutils
    - sysroot_${{ target_platform }} 2.28.*
  # LLVM keeps its ABI only within a minor release.
  run:
    - clang 22.1.*
    - clangxx 22.1.*
    - lld 22.1.*
    - llvm-tools 22.1.*
    - sysroot_${{ target_platform }} 2.28.*
  run_constraints:
    - flang 22.1.*

tests:
  - script:
      - tailor doctor
      - $PREFIX/share/tailor/demo

about:
  summary: Compiler for portable binaries that run at native speed
  license: (MIT OR Apache-2.0) AND MIT
  license_file:
    - LICENSE-MIT
    - LICENSE-APACHE
    - CORE-MATH-NOTICE
