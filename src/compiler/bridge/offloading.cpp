// Clang's code generator calls one function of its own back end, to embed objects for offloading, of which
// there are none here. Defining it keeps that back end out of the link, and Polly and LTO with it.
#include <clang/CodeGen/BackendUtil.h>

void clang::EmbedObject(llvm::Module *, const CodeGenOptions &, llvm::vfs::FileSystem &, DiagnosticsEngine &)
{
}
