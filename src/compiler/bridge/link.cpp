#include "compiler/bridge/link.h"
#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::jitlink;

struct linked_object {
    InProcessMemoryManager memory{uint64_t(getpagesize())};
    JITLinkMemoryManager::FinalizedAlloc allocation;
};

namespace
{
// Every step answers at once, so the link is over when jitlink::link returns.
struct Context : JITLinkContext {
    linked_object &object;
    const link_callbacks &callbacks;
    Context(linked_object &result, const link_callbacks &user)
        : JITLinkContext(nullptr), object(result), callbacks(user)
    {
    }

    JITLinkMemoryManager &getMemoryManager() override
    {
        return object.memory;
    }

    void notifyFailed(Error error) override
    {
        callbacks.on_error(callbacks.data, toString(std::move(error)).c_str());
    }

    void lookup(const LookupMap &symbols, std::unique_ptr<JITLinkAsyncLookupContinuation> next) override
    {
        AsyncLookupResult result;
        for (const auto &[name, flags] : symbols) {
            void *address = callbacks.resolve(callbacks.data, (*name).str().c_str());
            if (!address)
                return next->run(createStringError("undefined symbol " + *name));
            result[name] = {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
        }
        next->run(std::move(result));
    }

    Error notifyResolved(LinkGraph &graph) override
    {
        for (Symbol *symbol : graph.defined_symbols())
            if (symbol->hasName() && symbol->isCallable())
                callbacks.on_function(callbacks.data, (*symbol->getName()).str().c_str(),
                                      symbol->getAddress().toPtr<void *>(), symbol->getSize(),
                                      symbol->getScope() != Scope::Local);
        for (Section &section : graph.sections())
            callbacks.on_section(callbacks.data, section.getName().str().c_str(),
                                 SectionRange(section).getStart().toPtr<void *>());
        return Error::success();
    }

    void notifyFinalized(JITLinkMemoryManager::FinalizedAlloc allocation) override
    {
        object.allocation = std::move(allocation);
    }
};
} // namespace

linked_object *bridge_link_object(const char *bytes, size_t size, const link_callbacks *callbacks)
{
    auto object = std::make_unique<linked_object>();
    auto context = std::make_unique<Context>(*object, *callbacks);
    if (auto graph =
            createLinkGraphFromObject({{bytes, size}, "kernel"}, std::make_shared<orc::SymbolStringPool>()))
        jitlink::link(std::move(*graph), std::move(context));
    else
        context->notifyFailed(graph.takeError());
    return object->allocation ? object.release() : nullptr;
}

void bridge_unlink_object(linked_object *object)
{
    consumeError(object->memory.deallocate(std::move(object->allocation)));
    delete object;
}
