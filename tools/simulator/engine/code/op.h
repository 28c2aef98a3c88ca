// The operations that the interpreter runs, translated from PTX once for each function.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simulator/engine/arithmetic/arithmetic.h"
#include "simulator/engine/code/listing.h"
#include "simulator/engine/code/ordering.h"
#include "simulator/memory/allocation.h"
#include "simulator/ptx/syntax.h"

namespace cuclinic::sim {

// A register's number during translation, and afterwards its first row in the frame.
using Register = std::uint32_t;

enum class Code : std::uint8_t {
    // Without effects, apart from their results.
    compute,
    // A compute op, index * size + base, that only gives the load after it its address, so that the
    // two can often be done as one. variant: 1 if all of a launch's threads have the same base
    index,
    copy,
    special,        // variant: Special
    frame_address,  // immediate: what to add
    test_space,     // whether its source is an address in `space`
    load_argument,  // of the kernel, at the offset in `immediate`

    load_frame,  // from this function's local memory, at the offset in `immediate`
    store_frame,
    load,    // sources: address; `immediate` is added to it
    store,   // sources: address, values
    atomic,  // sources: address, operands; variant: Atomic
    fence,
    texture,       // immediate: TextureForm
    check_atomic,  // source: the address of a vector or 128-bit atomic; immediate: its size
    stack,         // variant: StackStep
    builtin,       // variant: Builtin; immediate: where its arguments start in this frame
    trace,         // immediate: index into the listing; variant: Trace; source: perhaps an address
    unsupported,   // immediate: index into TranslatedFunction::messages

    // Other lanes of the warp may run in the middle of these.
    call,        // source: a function's address; immediate: where its frame starts in this one
    collective,  // sources: member mask, operands; variant: Collective
    barrier,     // sources: number, thread count or 0, predicate; variant: Barrier
    matrix,      // variant: Matrix
    async,       // variant: Async

    // Each basic block ends with one of these.
    jump,
    branch,  // to targets[0] where its source is true, else to targets[1]
    leave,   // return; variant: 1 for a `return` before the function's end
    exit,
    trap,
};

enum class Special : std::uint8_t {
    thread_x,
    thread_y,
    thread_z,
    block_size_x,
    block_size_y,
    block_size_z,
    block_x,
    block_y,
    block_z,
    grid_size_x,
    grid_size_y,
    grid_size_z,
    warp,
    multiprocessor,
    active_lanes,
    lane,
    lanes_equal,
    lanes_below,
    lanes_up_to,
    lanes_above,
    lanes_from,
    clock,
    workspace_high,
    workspace_low,
    dynamic_shared_size,
    total_shared_size,
};

enum class Collective : std::uint8_t {
    sync,
    shuffle_up,
    shuffle_down,
    shuffle_xor,
    shuffle_index,
    all,
    any,
    uniform,
    ballot,
    match_any,
    match_all,
    reduce,  // `immediate` holds a reduction's Atomic
};

constexpr bool is_shuffle(Collective variant) {
    return variant >= Collective::shuffle_up && variant <= Collective::shuffle_index;
}

enum class Barrier : std::uint8_t { sync, arrive, count, all, any };

// alloca, from a size to an address; and a mark of its stack's height, to go back to.
enum class StackStep : std::uint8_t { allocate, save, restore };

// A warp has come to the start of a basic block, or is about to run a memory instruction. In a
// stepped translation it has come to a StepPoint, whose index is the op's immediate.
enum class Trace : std::uint8_t { basic_block, memory, step };

enum class Builtin : std::uint8_t { printf, malloc, free, assertion, xorwow };

struct Stepping;
struct TranslatedFunction;

// One step of a function, which all of a warp's running lanes take together.
struct Op {
    Code code = Code::compute;
    std::uint8_t variant = 0;
    bool wide = false;      // its first result has 64 bits
    bool merges = false;    // lanes that do not run it need their old result
    bool overlaps = false;  // a result is also a source, and cannot be computed in place
    bool moves_bits = false;
    bool in_library = false;
    bool in_loop = false;
    bool spins = false;         // a load in a loop that only waits for its value to change
    bool may_overflow = false;  // it computes floats, and so can make a NaN or an infinity
    bool aligned = false;       // a barrier that all threads must reach by the same instruction
    bool block_scope = false;   // a fence or atomic that holds only within the block
    bool is_argument = false;   // a store_frame that the next call or builtin reads
    bool calls_math_library = false;
    bool ends_address = false;  // a load whose address nothing reads afterwards
    bool is_direct = false;     // a call whose callee is a constant
    ptx::Type type{};
    ptx::Space space{};
    Ordering ordering = Ordering::plain;
    Caching caching = Caching::normal;
    Site site = 0;         // 0 in library functions, which take their caller's
    Site caller_site = 0;  // where a function of the user's was inlined: the line that called it
    // On the last op of a basic block: the ops that the block had before it was optimised. The
    // watchdog and events count those, so that a better pass changes no program's verdict.
    std::int32_t work = 0;
    std::uint32_t access_number = 0;  // counts the module's loads, stores and atomics
    // The first result's row and then the first sources', the last of them as often as there is
    // room. They are repeated from the lists so that the interpreter need not follow pointers.
    std::array<Register, 5> rows{};
    std::vector<Register> sources;
    std::vector<Register> results;
    std::array<std::uint32_t, 2> targets{};
    RowFunction run = nullptr;
    std::uint64_t immediate = 0;
    mutable const TranslatedFunction* callee = nullptr;  // of a direct call, once it is translated
    std::vector<ptx::Type> source_types;
    // The offset of the function's parameter that a pointer was computed from, where that is sure.
    // The pointer is an access's address, or the value that a store_frame passes to a call.
    std::optional<std::uint32_t> parameter;

    template <typename Variant>
    Variant as() const {
        return static_cast<Variant>(variant);
    }
    std::span<std::uint32_t> successors() {
        return {targets.data(), code == Code::branch ? 2U : (code == Code::jump ? 1U : 0U)};
    }
    std::span<const std::uint32_t> successors() const {
        return const_cast<Op*>(this)->successors();
    }
    void repeat_rows() {
        rows[0] = results.empty() ? 0 : results[0];
        for (std::size_t i = 1; i < rows.size() && !sources.empty(); ++i) {
            rows[i] = sources[std::min(i, sources.size()) - 1];
        }
    }
    bool is_step() const { return code == Code::trace && as<Trace>() == Trace::step; }
    bool is_pure() const { return code <= Code::load_argument; }
    bool may_suspend() const { return code >= Code::call; }
};

struct TranslatedFunction {
    struct Constant {
        Register row;
        bool wide;
        std::uint64_t value;
    };

    std::vector<Op> ops;
    std::uint32_t number = 0;  // among the module's functions that have been translated
    // So many ops at the start give the same for every thread of a launch, such as its arguments.
    // A frame runs them only the first time that it is used.
    std::uint32_t setup_ops = 0;
    std::uint32_t rows = 0;
    std::vector<Constant> constants;
    std::vector<Register> maybe_unset;  // on some path these are read before they are written
    // A frame's local memory: parameters, result, variables, then the frames of its calls.
    std::uint32_t variables_begin = 0;
    std::uint32_t variables_end = 0;
    std::uint32_t frame_size = 0;
    std::uint32_t machine_frame_bytes = 0;  // of a GPU's stack for one call, where that is known
    std::vector<std::uint32_t> variables;   // their numbers with the linker
    std::vector<std::string> messages;
    // The rows that can affect what the function's loops do. A count that is only read after its
    // loop is not among them, so it does not hide that the loop goes round in circles.
    std::vector<Register> loop_state;
    Listing listing;                           // empty unless the module is traced
    std::shared_ptr<const Stepping> stepping;  // null unless the translation is stepped
    bool is_math_library = false;              // expf and its kin, which come with no source lines
};

// Some ops keep a small structure in their `immediate`.
template <typename Form>
void set_form(Op& op, const Form& form) {
    static_assert(sizeof form == sizeof op.immediate);
    std::memcpy(&op.immediate, &form, sizeof form);
}

template <typename Form>
Form form_of(const Op& op) {
    return std::bit_cast<Form>(op.immediate);
}

// Calls visit(store) for each store_frame that passes an argument to a call in the function.
template <typename Visit>
void for_each_argument(const TranslatedFunction& function, const Op* call, Visit visit) {
    for (const Op* op = call; op != function.ops.data();) {
        --op;
        if (!op->is_pure() && op->code != Code::store_frame) {
            return;
        }
        if (op->is_argument) {
            visit(*op);
        }
    }
}

constexpr bool is_wide(ptx::Type type) {
    return ptx::size_of(type) == sizeof(std::uint64_t);
}

constexpr std::uint32_t round_up(std::uint64_t size, std::uint32_t alignment) {
    return static_cast<std::uint32_t>((size + alignment - 1) / alignment * alignment);
}

}  // namespace cuclinic::sim
