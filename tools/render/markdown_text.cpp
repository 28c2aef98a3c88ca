// Draws Markdown in a terminal.
#include "render/markdown_text.h"

#include <algorithm>
#include <climits>
#include <numeric>
#include <regex>

#include "support/text.h"

namespace cuclinic {
namespace {

constexpr std::string_view no_break = "\u00a0";

// Takes the stars off emphasis, and joins the words of short code so that no line breaks there.
std::string inline_text(const std::string& markdown) {
    static const std::regex emphasis(R"((^|[\s(])\*{1,2}([^\s*](?:[^*]*[^\s*])?)\*{1,2})");
    constexpr std::size_t longest_whole_code = 20;
    std::string text;
    bool in_code = false;
    for (const std::string& part : split_at(markdown + '`', "`")) {
        const std::string_view space = part.size() <= longest_whole_code ? no_break : " ";
        text += in_code ? '`' + replace_all(part, " ", space) + '`'
                        : std::regex_replace(part, emphasis, "$1$2");
        in_code = !in_code;
    }
    return text;
}

std::string draw_paragraph(const std::string& markdown, const Style& style) {
    const bool is_item = markdown.starts_with("- ");
    const std::string lines =
        wrap(style, inline_text(markdown.substr(is_item ? 2 : 0)), is_item ? 2 : 0);
    return replace_all(is_item ? "- " + std::string(trim(lines)) + '\n' : lines, no_break, " ");
}

using Row = std::vector<std::string>;
using Lines = std::vector<std::string>;

std::vector<Row> rows_of(const std::vector<std::string>& lines) {
    std::vector<Row> rows;
    for (const std::string& line : lines) {
        if (line.find_first_not_of("|-: ") == std::string::npos && contains(line, "-")) {
            continue;
        }
        Row& row = rows.emplace_back();
        // An escaped bar is part of its cell.
        for (const std::string& cell :
             split_at(replace_all(trim(line).substr(1), "\\|", "\n"), "|")) {
            row.push_back(inline_text(replace_all(trim(cell), "\n", "|")));
        }
    }
    return rows;
}

// The lines of each of a row's cells.
std::vector<Lines> wrapped(const Row& row, Style style, int width) {
    style.width = width;
    std::vector<Lines> cells;
    for (const std::string& cell : row) {
        const bool fits = std::ssize(replace_all(cell, no_break, " ")) <= width;
        cells.push_back(split_lines(replace_all(fits ? cell : wrap(style, cell), no_break, " ")));
    }
    return cells;
}

std::vector<int> column_widths(const std::vector<Row>& rows, const Style& style, int widest) {
    std::vector<int> widths;
    for (const Row& row : rows) {
        const std::vector<Lines> cells = wrapped(row, style, widest);
        widths.resize(std::max(widths.size(), cells.size()));
        for (std::size_t i = 0; i < cells.size(); ++i) {
            for (const std::string& line : cells[i]) {
                widths[i] = std::max(widths[i], static_cast<int>(line.size()));
            }
        }
    }
    return widths;
}

// The longest cells are wrapped until the columns fit. Empty lines then keep the rows apart.
std::string draw_table(const std::vector<std::string>& lines, const Style& style) {
    constexpr int gap = 2;
    const std::vector<Row> rows = rows_of(lines);
    int widest = style.width;
    const std::vector<int> unwrapped = column_widths(rows, style, INT_MAX);
    std::vector<int> widths = column_widths(rows, style, widest);
    while (widest > 1 &&
           std::reduce(widths.begin(), widths.end()) + gap * std::ssize(widths) > style.width) {
        widths = column_widths(rows, style, --widest);
    }
    std::string text;
    for (const Row& row : rows) {
        text += text.empty() || widths == unwrapped ? "" : "\n";
        const std::vector<Lines> cells = wrapped(row, style, widest);
        for (std::size_t at = 0;; ++at) {
            std::string line;
            for (std::size_t i = 0; i < cells.size(); ++i) {
                const std::string part = at < cells[i].size() ? cells[i][at] : "";
                line += std::string(gap, ' ') + part + std::string(widths[i] - part.size(), ' ');
            }
            if (trim(line).empty()) {
                break;
            }
            text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
        }
    }
    return text;
}

}  // namespace

// Markdown reads well as it is, once its paragraphs fit the terminal and its fences are gone.
std::string draw_markdown(const std::string& markdown, const Style& style) {
    std::string text;
    std::string paragraph;
    std::vector<std::string> table;
    const auto flush = [&] {
        text +=
            draw_table(table, style) + (paragraph.empty() ? "" : draw_paragraph(paragraph, style));
        table.clear();
        paragraph.clear();
    };
    bool in_code = false;
    for (const std::string& line : split_lines(markdown)) {
        const bool fence = line.starts_with("```");
        const bool apart = line.empty() || line.starts_with('#');
        if (!in_code && line.starts_with('|')) {
            if (table.empty()) {
                flush();
            }
            table.push_back(line);
            continue;
        }
        if (fence || apart || line.starts_with("- ")) {
            flush();
        }
        if (fence) {
            in_code = !in_code;
        } else if (in_code) {
            text += "    " + line + '\n';
        } else if (line.starts_with('#')) {
            text += paint(style, Colour::bold, wrap(style, line.substr(line.find(' ') + 1)));
        } else if (apart) {
            text += line + '\n';
        } else {
            paragraph += line + ' ';
        }
    }
    flush();
    return text;
}

}  // namespace cuclinic
