#include "tools/tune/tuned_files.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include <formic/reflection.hpp>

#include "base/number_text.hpp"
#include "base/output_file.hpp"
#include "base/platform/platform.hpp"
#include "formats/document.hpp"
#include "formats/files.hpp"
#include "formats/fuzzy/phrase.hpp"
#include "formats/yaml_emitter.hpp"
#include "neural/weights.hpp"
#include "tools/tune/copies.hpp"

namespace formic::tuning {
namespace {

namespace fs = std::filesystem;
using formats::Node;
using formats::YamlEmitter;

/// In the order of `TunedPart::Kind`.
constexpr std::array<std::string_view, 3> sections{"params", "fuzzy", "networks"};

std::vector<std::string> keys_in_file(const TunedPart& part) {
    std::vector<std::string> keys = part.keys;
    keys.emplace(keys.begin(), sections[static_cast<std::size_t>(part.kind)]);
    return keys;
}

fs::path resolved(const Text& path) {
    return fs::path(path.where.file ? path.where.file->name() : "").parent_path() / path.value;
}

fs::path weights_path(fs::path values, const std::string& network) {
    return values.replace_extension(network + ".weights");
}

std::span<const formats::Entry> networks_in(const Node& document) {
    const Node* const networks = document.find("networks");
    return networks != nullptr ? networks->entries : std::span<const formats::Entry>();
}

Node document_at(const fs::path& path) {
    const auto file = formats::read_file(path.string());
    Diagnostics ignored;
    return file ? formats::parse_document(*file, ignored).value_or(Node{}) : Node{};
}

const Node* value_in(const Node& document, const TunedPart& part) {
    const Node* node = &document;
    for (const std::string& key : keys_in_file(part)) {
        if (node != nullptr) node = node->find(key);
    }
    return node;
}

bool is_same(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

bool holds_values_of(const Node& document, const model::Behavior& behavior) {
    const Node* name = document.find("tuned_for");
    return document.kind == Node::Kind::Map && (name == nullptr || name->text.value == behavior.name.value) &&
           std::ranges::all_of(document.entries, [](const formats::Entry& entry) {
               return entry.key.value == "format" || entry.key.value == "tuned_for" ||
                      std::ranges::find(sections, entry.key.value) != sections.end();
           });
}

class FilePlanner {
public:
    FilePlanner(const Genome& genome, std::vector<std::string> inputs)
        : genome_(genome), inputs_(std::move(inputs)) {}

    Result<TunedFile> plan(std::size_t index, const fs::path& source, const std::string& folder) {
        const model::Behavior& behavior = genome_.start().own[index];
        const fs::path loaded = behavior.tuned ? resolved(*behavior.tuned) : fs::path();
        const Node earlier = behavior.tuned ? document_at(loaded) : Node{};
        // It may have loaded the values of a behaviour that it uses.
        fs::path path =
            holds_values_of(earlier, behavior) ? loaded : fs::path(source).replace_extension(".tuned.yaml");
        if (!folder.empty()) path = folder / path.filename();
        TunedFile file{path.string(), index};
        for (TunedPart& part : parts_of(behavior, index)) {
            const auto is_it = [&](const TunedPart& tuned) { return tuned.name == part.name; };
            if (value_in(earlier, part) != nullptr ||
                std::any_of(genome_.parts().begin(), genome_.parts().end(), is_it))
                file.parts.push_back(std::move(part));
        }

        if (const Status free = claim(path, loaded); !free) return free.error();
        const Node present = document_at(path);
        if (std::error_code ignored; fs::exists(path, ignored) && !holds_values_of(present, behavior)) {
            return error_in(file.path,
                            fmt::format("the values of '{}' would go here, but this is another file",
                                        behavior.name.value));
        }
        for (const TunedPart& part : file.parts) {
            if (part.kind != TunedPart::Kind::Network) continue;
            const Node* weights = is_same(path, loaded) ? value_in(earlier, part) : nullptr;
            fs::path replaceable = weights != nullptr ? resolved(weights->text) : fs::path();
            for (const model::Network& network : behavior.networks) {
                if (network.file && is_same(resolved(*network.file), replaceable)) replaceable.clear();
            }
            const fs::path own = weights_path(path, part.keys.front());
            if (const Status free = claim(own, replaceable); !free) return free.error();
            const auto names_it = [&](const formats::Entry& entry) {
                return is_same(resolved(entry.value.text), own);
            };
            if (std::error_code ignored;
                fs::exists(own, ignored) && std::ranges::none_of(networks_in(present), names_it)) {
                return error_in(
                    own.string(),
                    fmt::format("the weights of '{}' would go here, but this file is no part of {}",
                                part.name, path.filename().string()));
            }
        }
        return file;
    }

private:
    // `replaceable` is the one input that it may be.
    Status claim(const fs::path& path, const fs::path& replaceable) {
        const auto is_it = [&](const std::string& input) { return is_same(path, input); };
        if (!is_same(path, replaceable) && std::ranges::any_of(inputs_, is_it))
            return error_in(path.string(), "tuned values would go here, but the search reads this file");
        const fs::path folder = formats::real_folder_of(path);
        if (!claimed_.insert(folder / path.filename()).second)
            return error_in(path.string(), "the values of two behaviours would go here; rename one's file");
        std::error_code ignored;
        if (!platform::may_write(folder) || (fs::exists(path, ignored) && !platform::may_write(path)))
            return file_failure(path.string(), "write");
        return {};
    }

    const Genome& genome_;
    std::vector<std::string> inputs_;
    std::set<fs::path> claimed_;
};

std::string param_text(const model::Variable& param, double number) {
    return spell_number(param.type.type == Type::Int ? number : shortest_decimal(static_cast<float>(number)));
}

struct FileContent {
    std::string path;
    std::string text;
};

/// The weights come before the file that names them.
std::vector<FileContent> contents_for(const TunedFile& file, const model::Behavior& behavior) {
    std::vector<FileContent> contents;
    YamlEmitter yaml;
    yaml.begin_map();
    for (const char* text : {"format", "1", "tuned_for"}) yaml.text(text);
    yaml.text(behavior.name.value);
    std::vector<std::string> open;  // The keys of the maps that have begun.
    for (const TunedPart& part : file.parts) {
        const std::vector<std::string> keys = keys_in_file(part);
        for (; open.size() >= keys.size() || !std::equal(open.begin(), open.end(), keys.begin());
             open.pop_back())
            yaml.end_map();
        while (open.size() + 1 < keys.size()) {
            yaml.text(open.emplace_back(keys[open.size()]));
            yaml.begin_map();
        }
        yaml.text(keys.back());
        if (part.kind == TunedPart::Kind::Param) {
            yaml.text(param_text(behavior.variables[part.entry], numbers_of(part, behavior).front()));
        } else if (part.kind == TunedPart::Kind::Term) {
            yaml.text(formats::spell_term(
                variable_of(*behavior.fuzzy[part.entry].system, part.variable).terms[part.term]));
        } else {
            const fs::path weights = weights_path(file.path, part.keys.front());
            contents.push_back(
                {weights.string(), neural::write_weights(*behavior.networks[part.entry].network)});
            yaml.text(weights.filename().string());
        }
    }
    for (std::size_t i = 0; i <= open.size(); ++i) yaml.end_map();
    contents.push_back({file.path, yaml.finish()});
    return contents;
}

bool would_change(const FileContent& content) {
    if (std::error_code ignored; !fs::exists(content.path, ignored)) return false;
    const auto file = formats::read_file(content.path);
    return !file || (*file)->text() != content.text;
}

std::string in_single_quotes(std::string_view text) {
    std::string quoted = "'";
    for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
    return quoted + '\'';
}

// The copy names copies of the weights, and can be loaded as the original was.
Result<std::string> copy_values(const std::string& path) {
    const auto file = formats::read_file(path);
    if (!file) return file.error();
    Diagnostics ignored;
    const Node document = formats::parse_document(*file, ignored).value_or(Node{});
    const std::span networks = networks_in(document);
    const fs::path copy = name_for_copy(path, ".tuned.yaml", [&](const fs::path& name) {
        return std::ranges::any_of(networks, [&](const formats::Entry& entry) {
            return is_taken(weights_path(name, entry.key.value));
        });
    });
    std::string text = (*file)->text();
    // From the last, so that the places of the others stay as they are.
    for (std::size_t left = networks.size(); left > 0; --left) {
        const formats::Entry* const entry = &networks[left - 1];
        const Text& name = entry->value.text;
        if (std::error_code missing; !fs::is_regular_file(resolved(name), missing)) continue;
        const fs::path weights = weights_path(copy, entry->key.value);
        if (const Status copied = make_copy(resolved(name), weights); !copied) return copied.error();
        text.replace(name.where.offset, name.where.length, in_single_quotes(weights.filename().string()));
    }
    if (const Status written = write_file(copy.string(), text); !written) return written.error();
    return copy.string();
}

}  // namespace

Result<std::vector<TunedFile>> plan_files(const Genome& genome, std::span<const Program> programs,
                                          const std::string& folder, std::vector<std::string> inputs) {
    for (const Program& program : programs) {
        for (const std::string_view file : program.reflection().files) inputs.emplace_back(file);
    }
    FilePlanner planner(genome, std::move(inputs));
    std::vector<TunedFile> files;
    for (const TunedPart& part : genome.parts()) {
        if (!files.empty() && files.back().behavior == part.behavior) continue;
        auto file =
            planner.plan(part.behavior, std::string(programs[part.behavior].reflection().file), folder);
        if (!file) return file.error();
        files.push_back(std::move(*file));
    }
    return files;
}

Status write_tuned_file(const TunedFile& file, const model::Behavior& behavior,
                        std::vector<std::string>& kept) {
    const std::vector<FileContent> contents = contents_for(file, behavior);
    if (std::error_code ignored;
        fs::exists(file.path, ignored) && std::ranges::any_of(contents, would_change)) {
        const Result<std::string> copy = copy_values(file.path);
        if (!copy) return copy.error();
        kept.push_back(*copy);
    }
    for (const auto& [path, text] : contents) {
        if (Status written = write_file(path, text); !written) return written;
    }
    return {};
}

}  // namespace formic::tuning
