# What a feedstock's pinning would supply.
c_compiler: [clang]
cxx_compiler: [clangxx]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
