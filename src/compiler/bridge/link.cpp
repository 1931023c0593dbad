#include "compiler/bridge/link.h"
#include <llvm/ExecutionEngine/JITLink/ELF.h>
#include <llvm/ExecutionEngine/JITLink/aarch64.h>
#include <llvm/ExecutionEngine/JITLink/x86_64.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::jitlink;

namespace
{
// So far from everything that each use of an import goes through a word that holds its address.
constexpr orc::ExecutorAddr farAway(1ULL << 62);
constexpr Edge::Kind pointer64 = x86_64::Pointer64;
static_assert(pointer64 == aarch64::Pointer64);

// Sections with one protection share one segment.
Error joinSections(LinkGraph &graph)
{
    for (Section &section : graph.sections())
        section.setMemProt(orc::MemProt::Read);
    return Error::success();
}

Error reportImage(LinkGraph &graph, const link_callbacks &callbacks)
{
    orc::ExecutorAddr start = farAway, end, exported;
    for (Block *block : graph.blocks())
        if (block->getSection().getMemLifetime() == orc::MemLifetime::Standard) {
            start = std::min(start, block->getAddress());
            end = std::max(end, block->getRange().End);
        }
    std::vector<char> image(end - start);
    for (Block *block : graph.blocks()) {
        if (block->getSection().getMemLifetime() != orc::MemLifetime::Standard || block->isZeroFill())
            continue;
        copy(block->getContent(), image.data() + (block->getAddress() - start));
        for (Edge &edge : block->edges()) {
            Symbol &target = edge.getTarget();
            if (edge.getKind() != pointer64)
                continue;
            uint64_t offset = block->getFixupAddress(edge) - start;
            std::fill_n(&image[offset], sizeof(uint64_t), 0);
            callbacks.on_address(callbacks.data, offset,
                                 target.isDefined() ? "" : (*target.getName()).str().c_str(),
                                 edge.getAddend() + (target.isDefined() ? target.getAddress() - start : 0));
        }
    }
    for (Section &section : graph.sections())
        if (section.getMemLifetime() == orc::MemLifetime::Standard && !section.empty())
            callbacks.on_section(callbacks.data, section.getName().str().c_str(),
                                 SectionRange(section).getStart() - start);
    for (Symbol *symbol : graph.defined_symbols())
        if (symbol->isCallable() && symbol->getScope() != Scope::Local)
            exported = symbol->getAddress();
    callbacks.on_image(callbacks.data, image.data(), image.size(), exported - start);
    return Error::success();
}

// Every step answers at once, so the link is over when jitlink::link returns.
struct Context : JITLinkContext {
    JITLinkMemoryManager &memory;
    const link_callbacks &callbacks;
    Context(JITLinkMemoryManager &scratch, const link_callbacks &user)
        : JITLinkContext(nullptr), memory(scratch), callbacks(user)
    {
    }

    JITLinkMemoryManager &getMemoryManager() override
    {
        return memory;
    }

    Error modifyPassConfig(LinkGraph &, PassConfiguration &passes) override
    {
        passes.PostPrunePasses.push_back(joinSections);
        passes.PostFixupPasses.push_back([this](LinkGraph &graph) { return reportImage(graph, callbacks); });
        return Error::success();
    }

    void lookup(const LookupMap &symbols, std::unique_ptr<JITLinkAsyncLookupContinuation> next) override
    {
        AsyncLookupResult result;
        for (const auto &symbol : symbols)
            result[symbol.first] = {farAway, JITSymbolFlags::Exported};
        next->run(std::move(result));
    }

    Error notifyResolved(LinkGraph &) override
    {
        return Error::success();
    }

    void notifyFailed(Error error) override
    {
        callbacks.on_error(callbacks.data, toString(std::move(error)).c_str());
    }

    void notifyFinalized(JITLinkMemoryManager::FinalizedAlloc allocation) override
    {
        consumeError(memory.deallocate(std::move(allocation)));
    }
};
} // namespace

void bridge_link_object(const char *object, size_t size, const link_callbacks *callbacks)
{
    // The linker frees the graph while it still holds names from this pool.
    auto names = std::make_shared<orc::SymbolStringPool>();
    InProcessMemoryManager memory(getpagesize());
    auto context = std::make_unique<Context>(memory, *callbacks);
    auto graph = createLinkGraphFromELFObject({{object, size}, "kernel"}, names);
    if (graph)
        link_ELF(std::move(*graph), std::move(context));
    else
        context->notifyFailed(graph.takeError());
}
