// Reads PTX text into the structures of syntax.h.
#include <algorithm>
#include <bit>
#include <charconv>

#include "report/card.h"
#include "simulator/ptx/lexer.h"
#include "simulator/ptx/syntax.h"

namespace cuclinic::sim::ptx {
namespace {

using Kind = Operand::Kind;

constexpr std::uint64_t largest_variable = 1ULL << 40;

bool starts_number(std::string_view token) {
    return !token.empty() && token[0] >= '0' && token[0] <= '9';
}

int take_int(Lexer& lexer) {
    return static_cast<int>(lexer.take_integer());
}

std::uint64_t parse_offset(Lexer& lexer) {
    std::uint64_t offset = 0;
    while (lexer.peek() == "+" || lexer.peek() == "-") {
        lexer.accept("+");
        offset += lexer.accept("-") ? -lexer.take_integer() : lexer.take_integer();
    }
    return offset;
}

Operand parse_literal(Lexer& lexer) {
    const bool negative = lexer.accept("-");
    const std::string_view token = lexer.peek();
    const char* end = token.data() + token.size();
    const int mark = token.size() > 2 && token[0] == '0' ? token[1] | ' ' : 0;
    Operand literal;
    if (mark == 'f' || mark == 'd') {
        literal.kind = mark == 'f' ? Kind::f32 : Kind::f64;
        std::from_chars(token.data() + 2, end, literal.value, 16);
        literal.value ^= std::uint64_t{negative} << (mark == 'f' ? 31 : 63);
        lexer.take();
    } else if (token.find('.') != std::string_view::npos) {
        double value = 0;
        std::from_chars(token.begin(), end, value);
        literal.kind = Kind::f64;
        literal.value = std::bit_cast<std::uint64_t>(negative ? -value : value);
        lexer.take();
    } else {
        literal.kind = Kind::integer;
        literal.value = negative ? -lexer.take_integer() : lexer.take_integer();
        literal.value += parse_offset(lexer);
    }
    return literal;
}

Operand parse_simple_operand(Lexer& lexer) {
    if (lexer.peek() == "-" || starts_number(lexer.peek())) {
        return parse_literal(lexer);
    }
    Operand operand;
    if (lexer.accept("WARP_SZ")) {  // PTX's one named constant
        operand.kind = Kind::integer;
        operand.value = simulated_card.warp_size + parse_offset(lexer);
        return operand;
    }
    operand.negated = lexer.accept("!");
    operand.name = lexer.take();
    operand.value = parse_offset(lexer);
    return operand;
}

Operand parse_operand(Lexer& lexer) {
    Operand operand;
    if (lexer.accept("[")) {
        operand = parse_simple_operand(lexer);
        operand.kind = Kind::address;
        if (lexer.accept(",") && lexer.peek() == "{") {
            operand.parts = parse_operand(lexer).parts;  // a texture's coordinates
        }
        // Samplers and tensor maps have more here. They are refused if they run.
        while (!lexer.accept("]")) {
            lexer.take();
        }
        return operand;
    }
    if (lexer.peek() == "{" || lexer.peek() == "(") {
        const std::string_view closer = lexer.take() == "{" ? "}" : ")";
        operand.kind = Kind::list;
        while (!lexer.accept(closer)) {
            operand.parts.push_back(parse_simple_operand(lexer));
            lexer.accept(",");
        }
    } else {
        operand = parse_simple_operand(lexer);
    }
    if (!lexer.accept("|")) {
        return operand;
    }
    Operand pair;
    pair.kind = Kind::pair;
    pair.parts = {operand, parse_simple_operand(lexer)};
    return pair;
}

// Everything before a variable's name. Inline assembly may run the words together: ".reg.b16".
Variable parse_qualifiers(Lexer& lexer) {
    Variable variable;
    std::uint64_t elements = 1;
    while (lexer.peek().starts_with('.')) {
        for (std::string_view words = lexer.take(); !words.empty();) {
            const std::string_view word = words.substr(1, words.find('.', 1) - 1);
            words.remove_prefix(word.size() + 1);
            if (word == "align") {
                variable.alignment = std::clamp(take_int(lexer), 1, 1 << 16);
            } else if (word == "attribute") {
                variable.managed = lexer.take_until(')') == ".managed";
            } else if (word == "v2" || word == "v4") {
                elements = word[1] - '0';
            } else if (const auto type = type_named(word)) {
                variable.type = *type;
            } else if (variable.space == Space::reg && space_named(word) != Space::generic) {
                variable.space = space_named(word);
            }
        }
    }
    variable.size = elements * size_of(variable.type);
    variable.alignment = std::max(variable.alignment, size_of(variable.type));
    return variable;
}

Variable parse_declarator(Lexer& lexer, Variable variable) {
    variable.name = lexer.take();
    if (lexer.accept("<")) {
        variable.range = take_int(lexer);
        lexer.expect(">");
    }
    while (lexer.accept("[")) {
        const std::uint64_t extent = lexer.peek() == "]" ? 0 : lexer.take_integer();
        if (__builtin_mul_overflow(variable.size, extent, &variable.size) ||
            variable.size > largest_variable) {
            lexer.fail("a smaller array");
        }
        lexer.expect("]");
    }
    return variable;
}

std::vector<Variable> parse_declarations(Lexer& lexer) {
    const Variable qualifiers = parse_qualifiers(lexer);
    std::vector<Variable> variables;
    do {
        variables.push_back(parse_declarator(lexer, qualifiers));
    } while (lexer.accept(","));
    if (lexer.peek() == "=") {
        variables.back().initialiser = lexer.take_until(';');
    } else {
        lexer.expect(";");
    }
    return variables;
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
    std::vector<Variable> parameters;
    if (lexer.accept("(")) {
        while (!lexer.accept(")")) {
            parameters.push_back(parse_declarator(lexer, parse_qualifiers(lexer)));
            lexer.accept(",");
        }
    }
    return parameters;
}

void parse_function(Lexer& lexer, Module& module) {
    Function function;
    function.is_kernel = lexer.take() == ".entry";
    function.results = parse_parameters(lexer);
    function.name = lexer.take();
    function.parameters = parse_parameters(lexer);
    while (lexer.peek() != "{") {
        const std::string_view token = lexer.take();
        if (token == ";") {
            return;
        }
        if (token == ".pragma") {
            lexer.take_until(';');
        } else if (token == ".maxntid" || token == ".reqntid") {
            function.most_threads = 1;
            do {
                function.most_threads *= static_cast<std::uint32_t>(lexer.take_integer());
            } while (lexer.accept(","));
        }
    }
    function.body = lexer.take_block();
    module.functions[function.name] = function;
}

// A quoted path, in which nvcc writes bytes outside ASCII as octal escapes.
std::string unquoted(std::string_view token) {
    std::string text;
    for (std::size_t i = 1; i + 1 < token.size(); ++i) {
        int byte = static_cast<unsigned char>(token[i]);
        if (byte == '\\') {
            const std::string_view escape = token.substr(++i, 3);
            byte = static_cast<unsigned char>(escape[0]);
            const char* end = std::from_chars(escape.begin(), escape.end(), byte, 8).ptr;
            i += std::max<std::ptrdiff_t>(end - escape.begin() - 1, 0);
        }
        text += static_cast<char>(byte);
    }
    return text;
}

Location parse_location(Lexer& lexer) {
    return {take_int(lexer), take_int(lexer), take_int(lexer)};
}

Statement parse_loc(Lexer& lexer) {
    Statement statement;
    statement.kind = Statement::Kind::location;
    statement.location = parse_location(lexer);
    while (lexer.accept(",")) {
        if (lexer.take() == "inlined_at") {
            statement.inlined_at = parse_location(lexer);
        } else {
            parse_simple_operand(lexer);
        }
    }
    return statement;
}

Statement parse_instruction_or_label(Lexer& lexer) {
    Statement statement;
    if (lexer.accept("@")) {
        statement.guard = parse_simple_operand(lexer);
    }
    statement.text = lexer.take();
    if (lexer.accept(":")) {
        statement.kind = Statement::Kind::label;
        if (!lexer.accept(".branchtargets")) {
            return statement;
        }
        statement.kind = Statement::Kind::branch_targets;
    }
    while (!lexer.accept(";")) {
        statement.operands.push_back(parse_operand(lexer));
        lexer.accept(",");
    }
    return statement;
}

}  // namespace

bool Statement::has(std::string_view suffix) const {
    for (std::size_t dot = text.find('.'); dot != std::string_view::npos;) {
        const std::size_t start = dot + 1;
        dot = text.find('.', start);
        if (text.substr(start, dot - start) == suffix) {
            return true;
        }
    }
    return false;
}

Space space_named(std::string_view name) {
    static const std::map<std::string_view, Space> spaces = {
        {"global", Space::global},      {"shared", Space::shared},
        {"shared::cta", Space::shared}, {"local", Space::local},
        {"const", Space::constant},     {"param", Space::param},
        {"param::entry", Space::param}, {"param::func", Space::param}};
    const auto found = spaces.find(name);
    return found == spaces.end() ? Space::generic : found->second;
}

std::uint64_t Operand::bits_as(Type type) const {
    if (kind == Kind::f64 && type == Type::f32) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(value)));
    }
    if (kind == Kind::f32 && type == Type::f64) {
        const double widened = std::bit_cast<float>(static_cast<std::uint32_t>(value));
        return std::bit_cast<std::uint64_t>(widened);
    }
    if (kind == Kind::integer && (type == Type::f32 || type == Type::f64)) {
        Operand real;
        real.kind = Kind::f64;
        real.value = std::bit_cast<std::uint64_t>(1.0 * static_cast<std::int64_t>(value));
        return real.bits_as(type);
    }
    return type == Type::pred ? std::uint64_t{value != 0} : value;
}

Module parse_module(std::string_view text) {
    Module module;
    for (Lexer lexer(text); !lexer.done();) {
        const std::string_view token = lexer.peek();
        if (token == ".entry" || token == ".func") {
            parse_function(lexer, module);
        } else if (token == ".global" || token == ".const" || token == ".shared") {
            for (const Variable& variable : parse_declarations(lexer)) {
                module.variables[variable.name] = variable;
            }
        } else if (lexer.accept(".file")) {
            const int number = take_int(lexer);
            module.files[number] = unquoted(lexer.take());
        } else if (lexer.accept(".section")) {
            const std::string_view name = lexer.take();
            module.sections[name] = lexer.take_until('}');
        } else {
            // Linkage, versions and targets: only the target's "debug" changes anything here.
            module.debug |= lexer.take() == "debug";
        }
    }
    return module;
}

std::vector<Statement> parse_body(std::string_view text) {
    std::vector<Statement> statements;
    for (Lexer lexer(text); !lexer.done();) {
        const std::string_view token = lexer.peek();
        if (token == "{" || token == "}") {
            statements.emplace_back().kind =
                lexer.take() == "{" ? Statement::Kind::open_scope : Statement::Kind::close_scope;
        } else if (lexer.accept(".loc")) {
            statements.push_back(parse_loc(lexer));
        } else if (token == ".pragma" || token == ".callprototype" || token == ".calltargets") {
            lexer.take_until(';');
        } else if (token.starts_with('.')) {
            for (const Variable& variable : parse_declarations(lexer)) {
                statements.emplace_back().kind = Statement::Kind::declaration;
                statements.back().variable = variable;
            }
        } else if (!lexer.accept(";")) {
            statements.push_back(parse_instruction_or_label(lexer));
        }
    }
    return statements;
}

std::vector<InitialValue> parse_initialiser(std::string_view text) {
    std::vector<InitialValue> values;
    for (Lexer lexer(text); !lexer.done();) {
        if (lexer.accept(",") || lexer.accept("{") || lexer.accept("}")) {
            continue;
        }
        InitialValue value{parse_simple_operand(lexer)};
        // generic(name) is an address, and 0xFF00(generic(name)) is its second byte.
        while (lexer.accept("(")) {
            if (value.operand.kind == Kind::integer) {
                value.shift = std::countr_zero(value.operand.value) % 64;
            }
            value.operand = parse_simple_operand(lexer);
        }
        while (lexer.accept(")")) {
            value.operand.value += parse_offset(lexer);
        }
        values.push_back(value);
    }
    return values;
}

}  // namespace cuclinic::sim::ptx
