# scripts/package builds this with rattler-build. A feedstock takes it with a release's URL as the source, and with the
# licence that Weft's owner chooses.
package:
  name: weft-opencl
  version: ${{ env.get("WEFT_VERSION") }}

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script: |
    cmake -G Ninja -B conda-build ${CMAKE_ARGS} -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib \
        -DBUILD_TESTING=OFF -DWEFT_LLVM_ROOT="$PREFIX" -DWEFT_NOTICES_FROM="$PREFIX;$BUILD_PREFIX"
    cmake --build conda-build --parallel "$CPU_COUNT"
    cmake --install conda-build --strip

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - pkg-config
    - python
  host:
    - clangdev 22.*
    - llvmdev 22.*
    - lld 22.*
    - jansson
    - libhwloc
    - opencl-headers
    - sleef
    - spirv-headers
    - spirv-tools
    - xxhash
    - zlib
    - zstd
  run:
    - ocl-icd
  ignore_run_exports:
    # These are linked statically, or are only headers.
    from_package: [clangdev, llvmdev, xxhash]

tests:
  - requirements:
      run: [pyopencl]
    files:
      source: [tests/install/probe/]
    script:
      - weft --version
      - weftc --version
      - python tests/install/probe/gamma.py

about:
  summary: An OpenCL driver for CPUs
  description: Weft runs OpenCL kernels on the CPU's vector units and cores, and registers itself with the environment's ICD loader.
