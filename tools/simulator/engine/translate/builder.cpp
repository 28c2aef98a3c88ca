// Builds a function's graph.
#include "simulator/engine/translate/builder.h"

#include <charconv>

#include "simulator/engine/code/addresses.h"
#include "simulator/support/unsupported.h"

namespace cuclinic::sim {

using ptx::Operand;
using ptx::Type;

Builder::Builder(Linker& module_linker, TranslatedFunction& translated)
    : linker(module_linker), function(translated) {
    new_block();
}

void Builder::close_scope() {
    if (scopes_.size() > 1) {
        scopes_.pop_back();
    }
}

void Builder::declare_registers(const ptx::Variable& variable) {
    if (variable.range != 0) {
        scopes_.back().ranges[variable.name] = variable;
    } else {
        declare(variable.name, {Symbol::Kind::reg, new_register(variable.type)});
    }
}

std::optional<Builder::Symbol> Builder::find(std::string_view name) {
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    std::uint32_t index = ~0U;
    std::from_chars(name.data() + stem.size(), name.data() + name.size(), index);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto found = scope->symbols.find(name); found != scope->symbols.end()) {
            return found->second;
        }
        const auto range = scope->ranges.find(stem);
        if (range != scope->ranges.end() && index < range->second.range) {
            const Register made = new_register(range->second.type);
            return scope->symbols[name] = {Symbol::Kind::reg, made};
        }
    }
    if (const auto address = linker.address_of(name)) {
        return Symbol{Symbol::Kind::address, *address};
    }
    return std::nullopt;
}

Register Builder::new_register(Type type) {
    const Register made = graph.new_register(is_wide(type));
    if (type == Type::pred) {
        predicates_.insert(made);
    }
    return made;
}

bool Builder::is_predicate(std::string_view name) {
    const auto symbol = find(name);
    return symbol && symbol->kind == Symbol::Kind::reg && predicates_.contains(symbol->value);
}

std::uint32_t Builder::label(std::string_view name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto found = scope->labels.find(name); found != scope->labels.end()) {
            return found->second;
        }
    }
    throw Unsupported("a jump to the unknown label " + std::string(name));
}

std::uint32_t Builder::new_block() {
    graph.blocks.emplace_back();
    return static_cast<std::uint32_t>(graph.blocks.size() - 1);
}

void Builder::continue_in(std::uint32_t block) {
    if (!ended_) {
        Op jump = make(Code::jump);
        jump.targets[0] = block;
        append(jump);
    }
    if (!graph.blocks[block].empty()) {
        throw Unsupported("a label that is defined twice");
    }
    current_ = block;
    ended_ = false;
}

void Builder::branch(Register predicate, std::uint32_t taken, std::uint32_t otherwise) {
    Op op = make(Code::branch);
    add_source(op, predicate, Type::pred);
    op.targets = {taken, otherwise};
    append(op);
}

Op Builder::make(Code code, Type type) const {
    Op op;
    op.code = code;
    op.type = type;
    op.site = site;
    op.in_library = in_library;
    return op;
}

void Builder::add_source(Op& op, Register source, Type type) const {
    if (graph.registers[source].wide != is_wide(type)) {
        throw Unsupported("an instruction whose operands do not fit it");
    }
    op.source_types.push_back(type);
    op.sources.push_back(source);
}

Register Builder::add_result(Op& op, Type type) {
    op.wide |= op.results.empty() && is_wide(type);
    return op.results.emplace_back(graph.new_register(is_wide(type)));
}

void Builder::append(const Op& op) {
    if (ended_) {
        continue_in(new_block());
    }
    graph.blocks[current_].push_back(op);
    ended_ = op.code >= Code::jump;
}

Register Builder::resize(Register value, Type from, bool wide) {
    if (graph.registers[value].wide == wide) {
        return value;
    }
    if (!wide) {
        return compute("cvt.u32.u64", {value});
    }
    return compute(ptx::is_signed(from) ? "cvt.s64.s32" : "cvt.u64.u32", {value});
}

Register Builder::read_name(const Operand& operand, Type type) {
    const auto symbol = find(operand.name);
    if (!symbol) {
        if (const auto special = read_special(*this, operand.name, type)) {
            return *special;
        }
        const bool of_clusters =
            operand.name.starts_with('%') && operand.name.find("cluster") != std::string_view::npos;
        throw Unsupported("the symbol " + std::string(operand.name) +
                          (of_clusters ? " (clusters)" : ""));
    }
    const std::uint64_t value = symbol->value + operand.value;
    switch (symbol->kind) {
    case Symbol::Kind::frame:
        return frame_address(value, !symbol->is_variables);
    case Symbol::Kind::argument:
        return constant(addresses::arguments + value, type);
    case Symbol::Kind::address:
        return constant(value, type);
    default:
        return static_cast<Register>(symbol->value);
    }
}

Register Builder::read(const Operand& operand, Type type) {
    if (operand.kind == Operand::Kind::list || operand.kind == Operand::Kind::pair) {
        throw Unsupported("a list of operands in this place");
    }
    if (operand.name.empty()) {
        return constant(operand.bits_as(type), type);
    }
    const Register value = resize(read_name(operand, type), Type::u32, is_wide(type));
    return operand.negated ? compute("not.pred", {value}) : value;
}

void Builder::write(const Operand& operand, Register value, Type type) {
    if (operand.name == "_") {
        return;
    }
    const auto symbol = find(operand.name);
    if (!symbol || symbol->kind != Symbol::Kind::reg) {
        throw Unsupported("a result that is not a register");
    }
    copy(static_cast<Register>(symbol->value), value, type);
}

void Builder::copy(Register target, Register value, Type type) {
    Op op = make(Code::copy);
    op.wide = graph.registers[target].wide;
    add_source(op, resize(value, type, op.wide), op.wide ? Type::b64 : Type::b32);
    op.results = {target};
    append(op);
}

Register Builder::compute(const std::string& opcode, std::initializer_list<Register> sources) {
    const auto arithmetic = find_arithmetic(opcode);
    if (!arithmetic) {
        throw Unsupported("the instruction " + opcode);
    }
    return compute(*arithmetic, {sources.begin(), sources.size()});
}

Register Builder::compute(const Arithmetic& arithmetic, std::span<const Register> sources) {
    Op op = make(Code::compute, arithmetic.result);
    op.run = arithmetic.run;
    op.moves_bits = arithmetic.moves_bits;
    op.may_overflow = ptx::is_float(op.type) && !op.moves_bits;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        add_source(op, sources[i],
                   i < arithmetic.source_count ? arithmetic.sources[i] : Type::pred);
    }
    const Register result = add_result(op, arithmetic.result);
    append(op);
    return result;
}

Register Builder::carry() {
    if (!carry_) {
        carry_ = graph.new_register(false);
    }
    return *carry_;
}

Register Builder::frame_address(std::uint64_t offset, bool tagged) {
    Op op = make(Code::frame_address, Type::u64);
    op.immediate = offset;
    for (const std::uint32_t number : function.variables) {
        const Array& variable = *linker.local_variable(number);
        if (tagged && offset - variable.offset < variable.size) {
            op.immediate = offset + addresses::local_variable_tag(number);
        }
    }
    const Register result = add_result(op, Type::u64);
    append(op);
    return result;
}

std::optional<Register> read_special(Builder& builder, std::string_view name, Type type) {
    static const std::map<std::string_view, std::uint32_t> fixed = {
        {"%nwarpid", simulated_card.warps_per_multiprocessor},
        {"%nsmid", simulated_card.multiprocessors},
        {"%gridid", 1}};
    using enum Special;
    static const std::map<std::string_view, Special> varying = {
        {"%tid.x", thread_x},
        {"%tid.y", thread_y},
        {"%tid.z", thread_z},
        {"%ntid.x", block_size_x},
        {"%ntid.y", block_size_y},
        {"%ntid.z", block_size_z},
        {"%ctaid.x", block_x},
        {"%ctaid.y", block_y},
        {"%ctaid.z", block_z},
        {"%nctaid.x", grid_size_x},
        {"%nctaid.y", grid_size_y},
        {"%nctaid.z", grid_size_z},
        {"%warpid", warp},
        {"%smid", multiprocessor},
        {"activemask", active_lanes},
        {"%laneid", lane},
        {"%lanemask_eq", lanes_equal},
        {"%lanemask_lt", lanes_below},
        {"%lanemask_le", lanes_up_to},
        {"%lanemask_gt", lanes_above},
        {"%lanemask_ge", lanes_from},
        {"%clock", Special::clock},
        {"%clock64", Special::clock},
        {"%globaltimer", Special::clock},
        {"%envreg1", workspace_high},
        {"%envreg2", workspace_low},
        {"%dynamic_smem_size", dynamic_shared_size},
        {"%total_smem_size", total_shared_size}};
    if (fixed.contains(name)) {
        return builder.constant(fixed.at(name), type);
    }
    if (!varying.contains(name)) {
        return std::nullopt;
    }
    Op op = builder.make(Code::special);
    op.variant = static_cast<std::uint8_t>(varying.at(name));
    const Register result =
        builder.add_result(op, op.as<Special>() == Special::clock ? type : Type::u32);
    builder.append(op);
    return result;
}

}  // namespace cuclinic::sim
