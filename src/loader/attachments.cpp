#include "loader/attachments.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>

#include <fmt/core.h>

#include "formats/fuzzy/fuzzy.hpp"
#include "formats/fuzzy/phrase.hpp"
#include "formats/reading.hpp"
#include "formats/text_forms.hpp"
#include "fuzzy/system.hpp"
#include "neural/network.hpp"
#include "neural/weights.hpp"

namespace formic::loader {
namespace {

template <class T>
std::shared_ptr<const T> shared(std::optional<T> value) {
    return value ? std::make_shared<const T>(std::move(*value)) : nullptr;
}

using formats::Entry;
using formats::Node;

constexpr std::uint64_t newest_tuned_format = 1;

class TunedValues {
public:
    TunedValues(model::Behavior& behavior, const Draft& file, Attachments& attachments,
                Diagnostics& diagnostics)
        : behavior_(behavior), file_(file), attachments_(attachments), diagnostics_(diagnostics) {}

    void apply(const Node& document) {
        for (const Entry& entry : section(document, "params")) set_param(entry);
        for (const Entry& entry : section(document, "fuzzy")) set_terms(entry);
        for (const Entry& entry : section(document, "networks")) set_weights(entry);
    }

private:
    std::span<const Entry> section(const Node& document, std::string_view key) {
        const Node* const node = document.find(key);
        return node != nullptr ? read_entries(*node, "names, each with its values", diagnostics_)
                               : std::span<const Entry>();
    }

    /// Null, and reported, if there is none.
    template <class Item>
    Item* find(std::vector<Item>& items, const Text& name, std::string_view what) {
        NearestName nearest(name.value);
        for (Item& item : items) {
            if (item.name.value == name.value) return &item;
            nearest.consider(item.name.value);
        }
        diagnostics_.error(name.where, fmt::format("'{}' has no {} '{}'{}", behavior_.name.value, what,
                                                   name.value, nearest.hint()));
        return nullptr;
    }

    void set_param(const Entry& entry) {
        model::Variable* const param = find(behavior_.variables, entry.key, "param");
        if (param == nullptr) return;
        if (param->role != Role::Param || param->type.type > Type::Int)
            return diagnostics_.error(
                entry.key.where, fmt::format("'{}' is not a param that holds a number", entry.key.value));
        param->initial = read_value(entry.value, param->type.type, diagnostics_).value_or(param->initial);
    }

    void set_terms(const Entry& entry) {
        model::Fuzzy* const declared = find(behavior_.fuzzy, entry.key, "fuzzy system");
        if (declared == nullptr || !declared->system) return;
        fuzzy::System system = *declared->system;
        for (const Entry& variable :
             read_entries(entry.value, "variables, each with its terms", diagnostics_)) {
            const auto is_it = [&](const auto& input) { return input.name.value == variable.key.value; };
            if (const auto input = std::find_if(system.inputs.begin(), system.inputs.end(), is_it);
                input != system.inputs.end()) {
                set_terms(input->terms, variable.value);
            } else if (auto* const output = find(system.outputs, variable.key, "fuzzy variable")) {
                set_terms(output->terms, variable.value);
            }
        }
        declared->system = std::make_shared<const fuzzy::System>(std::move(system));
    }

    void set_terms(std::vector<fuzzy::Term>& terms, const Node& values) {
        for (const Entry& entry : read_entries(values, "terms, each with its shape", diagnostics_)) {
            fuzzy::Term* const term = find(terms, entry.key, "term");
            if (term == nullptr) continue;
            const std::optional<Text> text =
                formats::read_text(entry.value, "a shape such as 'ramp 4 0'", diagnostics_);
            if (!text) continue;
            const std::size_t errors = diagnostics_.count();
            formats::Phrase phrase(*text, diagnostics_);
            const fuzzy::Term tuned = read_term(entry.key, phrase);
            if (tuned.shape == term->shape && tuned.parameters.size() == term->parameters.size()) {
                term->parameters = tuned.parameters;
            } else if (diagnostics_.count() == errors) {
                diagnostics_.error(text->where,
                                   fmt::format("'{}' has another shape now, {}; delete this, or tune it anew",
                                               entry.key.value, formats::spell_term(*term)));
            }
        }
    }

    void set_weights(const Entry& entry) {
        model::Network* const declared = find(behavior_.networks, entry.key, "network");
        const auto name = formats::read_text(entry.value, "the name of a .weights file", diagnostics_);
        const auto network = name ? attachments_.network(*name, file_) : nullptr;
        if (declared == nullptr || !declared->network || !network) return;
        const auto is_alike = [](const neural::Step& a, const neural::Step& b) {
            return a.op == b.op && a.width == b.width && a.from == b.from;
        };
        if (std::ranges::equal(network->steps, declared->network->steps, is_alike)) {
            declared->network = network;
        } else {
            diagnostics_.error(
                entry.value.text.where,
                fmt::format("'{}' has other layers now; delete this, or tune it anew", entry.key.value));
        }
    }

    model::Behavior& behavior_;
    const Draft& file_;
    Attachments& attachments_;
    Diagnostics& diagnostics_;
};

bool is_readable_tuning(const Node& document, Diagnostics& diagnostics) {
    if (document.kind != Node::Kind::Map) {
        report_expected(document, "tuned values, with keys such as 'params'", diagnostics);
        return false;
    }
    const Node* const format = document.find("format");
    const auto version =
        format != nullptr
            ? read_whole_number(*format, 1, std::numeric_limits<std::int32_t>::max(), diagnostics)
            : 1;
    if (version > newest_tuned_format) {
        diagnostics.error(
            format->text.where,
            fmt::format("these values are in format {}, and need a newer Formic; this one reads format {}",
                        version.value_or(0), newest_tuned_format));
        return false;
    }
    constexpr auto keys =
        std::to_array<std::string_view>({"format", "tuned_for", "params", "fuzzy", "networks"});
    return check_keys(document, keys, "a file of tuned values", diagnostics);
}

}  // namespace

AttachmentKind attachment_kind(const std::string& path) {
    const std::string ending = formats::fold_case(std::filesystem::path(path).extension().string());
    if (ending == ".fll" || ending == ".fcl") return AttachmentKind::Fuzzy;
    if (ending == ".weights") return AttachmentKind::Weights;
    return ending == ".onnx" ? AttachmentKind::Onnx : AttachmentKind::None;
}

bool has_attachments(const model::Behavior& behavior) {
    const auto is_in_file = [](const auto& declared) { return declared.file.has_value(); };
    return behavior.tuned || std::any_of(behavior.fuzzy.begin(), behavior.fuzzy.end(), is_in_file) ||
           std::any_of(behavior.networks.begin(), behavior.networks.end(), is_in_file);
}

const Draft* Attachments::open(const Text& name, const Draft& owner) {
    const Result<const Draft*> file = find_(name, owner);
    if (file && (*file)->source) return *file;
    diagnostics_.add(file ? (*file)->diagnostics.to_error() : file.error());
    return nullptr;
}

std::shared_ptr<const neural::Network> Attachments::network(const Text& name, const Draft& owner) {
    if (attachment_kind(name.value) == AttachmentKind::Onnx) {
        diagnostics_.error(name.where,
                           "a game does not read ONNX; make a .weights file of it with 'formic convert'");
        return nullptr;
    }
    const Draft* const file = open(name, owner);
    if (file == nullptr) return nullptr;
    const auto [known, is_new] = networks_.try_emplace(file);
    if (is_new) known->second = shared(neural::read_weights(file->source, diagnostics_));
    return known->second;
}

void Attachments::read(model::Behavior& behavior, const Draft& owner) {
    for (model::Fuzzy& declared : behavior.fuzzy) {
        const Draft* const file = declared.file ? open(*declared.file, owner) : nullptr;
        if (file == nullptr) continue;
        const auto [known, is_new] = systems_.try_emplace(file);
        if (is_new) known->second = shared(formats::read_fuzzy_file(file->source, diagnostics_));
        declared.system = known->second;
    }
    for (model::Network& declared : behavior.networks) {
        if (declared.file) declared.network = network(*declared.file, owner);
    }
}

void apply_tuned(model::Behavior& behavior, const Draft& owner, std::span<const Draft* const> used,
                 Attachments& attachments, Diagnostics& diagnostics) {
    const Draft* const file = behavior.tuned ? attachments.open(*behavior.tuned, owner) : nullptr;
    const auto document = file != nullptr ? formats::parse_document(file->source, diagnostics) : std::nullopt;
    if (!document || !is_readable_tuning(*document, diagnostics)) return;
    if (const Node* const name = document->find("tuned_for")) {
        const auto is_meant = [&](const Draft* draft) {
            return draft->model && draft->model->name.value == name->text.value;
        };
        if (!is_meant(&owner) && std::none_of(used.begin(), used.end(), is_meant))
            return diagnostics.error(name->text.where,
                                     fmt::format("these values are for '{}', which '{}' neither is nor uses",
                                                 name->text.value, behavior.name.value));
    }
    TunedValues(behavior, *file, attachments, diagnostics).apply(*document);
}

}  // namespace formic::loader
