#include "tools/automaton_files/files.hpp"

#include "automata/refusal.hpp"
#include "base/text.hpp"
#include "formats/text_forms.hpp"
#include "tools/automaton_files/assembly.hpp"

namespace formic::automaton_files {
namespace {

// The first word that is not in a comment line.
std::string opening_word(std::string_view text) {
    while (!(text = trim(text)).empty()) {
        const bool is_block = text.starts_with("/*");
        if (!is_block && !text.starts_with('#') && !text.starts_with("//")) break;
        const std::size_t end = is_block ? text.find("*/") : text.find_first_of("\r\n");
        text.remove_prefix(end == std::string_view::npos ? text.size() : end + (is_block ? 2 : 1));
    }
    return formats::fold_case(std::string(text.substr(0, text.find_first_of(" \t\r\n{\""))));
}

}  // namespace

std::optional<Format> format_named(const std::string& path) {
    const std::string name = formats::fold_case(path);
    if (name.ends_with(".dot") || name.ends_with(".gv")) return Format::Dot;
    if (name.ends_with(".kiss2") || name.ends_with(".kiss")) return Format::Kiss2;
    if (name.ends_with(".csv")) return Format::Csv;
    return std::nullopt;
}

std::optional<Format> format_of(const File& file) {
    const std::optional<Format> named = format_named(file->name());
    if (named && named != Format::Csv) return named;
    if (is_automaton_table(file)) return Format::Csv;
    if (named) return std::nullopt;
    const std::string word = opening_word(file->text());
    if (is_among(word, " digraph strict graph ")) return Format::Dot;
    if (is_among(word, " .i .o .p .s .r .model .start_kiss ")) return Format::Kiss2;
    return std::nullopt;
}

Result<Automaton> read(const File& file, Format format, Doubts& doubts, const automata::Budget& budget) {
    try {
        Assembly assembly(
            std::make_shared<const SourceFile>(file->name(), formats::compose_accents(file->text())), doubts);
        switch (format) {
        case Format::Dot: read_dot(assembly); break;
        case Format::Kiss2: read_kiss2(assembly); break;
        case Format::Csv: read_csv(assembly); break;
        }
        return std::move(assembly).finish(budget);
    } catch (const Error& error) {
        return error;
    }
}

Result<std::string> write(const Automaton& automaton, Format format) {
    return automata::guarded([&] {
        check_writable(automaton);
        return (format == Format::Dot     ? write_dot
                : format == Format::Kiss2 ? write_kiss2
                                          : write_csv)(automaton);
    });
}

}  // namespace formic::automaton_files
