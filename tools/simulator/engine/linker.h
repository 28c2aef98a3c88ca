// Gives a module's symbols their addresses, and translates its functions when they first run.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "simulator/engine/code.h"
#include "simulator/memory/memory.h"
#include "simulator/ptx/debug_info.h"

namespace cuclinic::sim {

// A kernel's shared arrays by their numbers. The dynamic one lies last and has no size yet.
struct SharedLayout {
    std::vector<std::optional<Array>> arrays;
    std::uint32_t reserved_bytes = 0;  // the driver's own, which come first and start as zeros
    std::uint32_t dynamic_offset = 0;
};

class Linker {
public:
    Linker(std::string_view text, Memory& device_memory)
        : module(ptx::parse_module(text)), memory(device_memory) {}

    const Kernel* kernel(std::string_view symbol, Program& program);
    const SharedLayout& shared_layout(const Kernel& kernel) const { return layouts_.at(&kernel); }
    Allocation* variable(std::string_view symbol);
    void reset_variables();

    // Of a variable in its own state space, or of a function.
    std::optional<std::uint64_t> address_of(std::string_view symbol);
    std::uint32_t address_of_shared(const ptx::Variable& variable);
    // Null when no function has the address.
    const Function* function_at(std::uint64_t address);

    // Numbers the user's variables in a function's local block, which starts at `offset`.
    std::vector<std::uint32_t> number_local_variables(const ptx::Variable& block,
                                                      std::uint32_t offset);
    const Array* local_variable(std::uint32_t number) const {
        return number - 1 < local_variables_.size() ? &local_variables_[number - 1] : nullptr;
    }

    // Its line is 0 in a library's file.
    Place user_place(const ptx::Location& location) const;
    // The user's line that calls the code inlined at a label; its line is 0 if there is none.
    Place inlined_call(std::string_view label);

    const ptx::Module module;
    Memory& memory;

private:
    // What a kernel can reach through calls and addresses.
    struct Reach {
        std::set<std::string_view> symbols;
        std::vector<ptx::Variable> shared;
        std::uint64_t local_bytes = 0;
    };

    Reach reach_of(std::string_view symbol) const;
    void initialise(const ptx::Variable& variable, Allocation& allocation);
    const ptx::DebugInfo& debug_info();
    // With no extents and no place where the debug information lacks it.
    const ptx::DebugVariable& debug_variable(std::string_view symbol);
    LazyPlace declaration_of(std::string_view symbol);

    std::map<std::string_view, Kernel> kernels_;
    std::map<const Kernel*, SharedLayout> layouts_;
    std::map<std::string_view, Allocation*> variables_;
    std::map<std::string_view, std::uint32_t> shared_numbers_;
    std::map<std::string_view, std::uint32_t> function_numbers_;
    std::deque<std::pair<const ptx::Function*, std::unique_ptr<Function>>> functions_;
    std::deque<Array> local_variables_;
    std::optional<ptx::DebugInfo> debug_info_;
};

}  // namespace cuclinic::sim
