#include "tools/onnx/import.hpp"

#include <algorithm>
#include <set>

#include "base/diagnostics.hpp"
#include "base/unicode.hpp"
#include "tools/onnx/translation.hpp"

namespace formic::onnx {
namespace {

/// Each is tried out, which takes time.
constexpr std::size_t most_candidates = 32;

/// The tensors that noise is added to, or that a choice is drawn from.
std::vector<std::string> means_of(const Model& model) {
    std::set<std::string_view> noisy;
    std::vector<std::string> means;
    for (const Node& node : model.nodes) {
        const auto is_noisy = [&](const std::string& name) { return noisy.contains(name); };
        if (!is_random(node) && std::ranges::none_of(node.inputs, is_noisy)) continue;
        if (node.type == "Add" || (is_random(node) && !node.type.starts_with("Random")))
            std::ranges::remove_copy_if(node.inputs, std::back_inserter(means), is_noisy);
        noisy.insert(node.outputs.begin(), node.outputs.end());
        noisy.erase("");
    }
    return means;
}

std::vector<std::string> usable_among(const Model& model, std::vector<std::string> tensors) {
    tensors.resize(std::min(tensors.size(), most_candidates));
    std::vector<std::string> usable;
    for (const std::string& tensor : tensors) {
        try {
            if (std::ranges::count(usable, tensor) == 0 && translate(model, tensor).uses_input())
                usable.push_back(tensor);
        } catch (const Refusal&) {
            continue;
        }
    }
    return usable;
}

std::string alternatives(const Model& model) {
    std::string text;
    const auto add = [&](std::string_view what, const std::vector<std::string>& tensors) {
        if (!tensors.empty()) text += fmt::format("; {}: '{}'", what, fmt::join(tensors, "', '"));
    };
    add("outputs that can be chosen instead", usable_among(model, model.outputs));
    add("tensors from before the random draw, such as its mean", usable_among(model, means_of(model)));
    return text;
}

void check_tensor_name(const Model& model, const std::string& tensor) {
    std::vector<std::string_view> names;
    for (const Node& node : model.nodes) names.insert(names.end(), node.outputs.begin(), node.outputs.end());
    for (const Input& input : model.inputs) names.emplace_back(input.name);
    for (const auto& stored : model.initializers) names.emplace_back(stored.first);
    if (std::ranges::count(names, tensor) > 0) return;
    refuse("the model has no tensor '{}'{}", tensor, did_you_mean(tensor, names));
}

/// Names in the file may hold any bytes.
Error error_in(const std::string& path, const std::string& message) {
    std::string text;
    for (const char32_t character : decode_utf8(message))
        append_utf8(text, character < ' ' ? U'\uFFFD' : character);
    return Error(std::vector{Diagnostic{text, path}});
}

}  // namespace

Result<neural::Network> import_network(const std::string& path, const std::optional<std::string>& output) {
    std::optional<Model> model;
    try {
        model = read_model(path);
        const std::string tensor = output.value_or(model->outputs.front());
        check_tensor_name(*model, tensor);
        return translate(*model, tensor);
    } catch (const Refusal& refusal) {
        std::string message = refusal.what();
        if (model) message += (message.ends_with('?') ? "" : alternatives(*model));
        return error_in(path, message);
    }
}

std::vector<std::string> policy_tensors(const std::string& path) {
    try {
        const Model model = read_model(path);
        std::vector<std::string> tensors = means_of(model);
        tensors.insert(tensors.begin(), model.outputs.begin(), model.outputs.end());
        return usable_among(model, tensors);
    } catch (const Refusal&) {
        return {};
    }
}

}  // namespace formic::onnx
