/* What a program's portable IR looks like, and the ways into and out of its bytes. */
#pragma once
#include "compiler/support/ir.h"
#include "compiler/support/job.h"

/* String attributes that mark kernels. */
#define MARK_CONSTRUCTOR "weft-constructor"
#define MARK_DESTRUCTOR "weft-destructor"
#define MARK_LINES_ONLY "weft-lines-only" /* its source lines do not come from -g */
#define MARK_NAME "weft-name"             /* by which the host knows it, if its function cannot have that */
#define MARK_UNOPTIMIZED "weft-unoptimized"

/* Marks each function that this release compiles. The first release marked none and refused less. Its
 * binaries are held to its own rules, so a refusal that is added later needs a new value of this mark. */
#define MARK_STRICT "weft-strict"

void mark_strict(LLVMModuleRef module);
bool is_strict(LLVMValueRef function);

/* Clang makes each kernel a stub that calls its body, which has this before its name. */
#define BODY_PREFIX "__clang_ocl_kern_imp_"

/* The same for an entry point of SPIR-V, if the kernel needs its name. */
#define ENTRY_BODY_PREFIX "body."

/* Metadata of an instruction from SPIR-V, for findings: a file, a line and a column. */
#define MARK_LINE "weft.line"

/* Metadata of a kernel, beside Clang's. */
#define REQUIRED_SUB_GROUP_COUNT "weft_sub_group_count"

/* Metadata of a variable: the host's name for it, and an enum argument_access. */
#define HOST_ACCESS "weft_host_access"

/* Starts the name of a builtin that a SPIR-V instruction calls, so that no module's export can replace it. */
#define BUILTIN_PREFIX "weft.builtin."

/* The name of a declared function without that. */
const char *builtin_name(LLVMValueRef function);

/* The name of a function or variable as its author wrote it. */
const char *shown_name(struct job *job, LLVMValueRef global);

/* Both log why they give NULL. `ir` must outlive a lazily read module. */
LLVMModuleRef module_read(struct job *job, struct blob ir);
LLVMModuleRef module_read_lazily(struct job *job, struct blob ir);

/* Names that start with `llvm.` or `weft.` mean something to the compiler. Clang makes one for a static
 * variable of a function `llvm`, and the linker when it numbers two static functions of that name. The first
 * release's binaries still have them. */
void avoid_reserved_names(struct job *job, LLVMModuleRef module);

bool module_is_well_formed(struct job *job, LLVMModuleRef module); /* logs why not */

/* Checks the module, and makes it the result of a build. */
enum build_status module_write(struct job *job, LLVMModuleRef module, struct build_result *result);

bool is_kernel(LLVMValueRef function);

void function_set_text(LLVMValueRef function, const char *key, const char *text);
bool function_has_text(LLVMValueRef function, const char *key, const char *text);

LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned parameter, const char *name);

/* `value` as `type`, where each is an integer or a pointer. */
LLVMValueRef build_handle_cast(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type);

/* Passes `visit` each function and variable that `value` names, if it is a constant. */
void visit_globals(LLVMValueRef value, void (*visit)(void *data, LLVMValueRef global), void *data);
