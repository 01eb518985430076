#include "tools/onnx/inputs.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace formic::onnx {
namespace {

/// Leaves out digits and marks, as in TensorFlow's `action_masks:0`.
std::string small_letters_of(std::string_view name) {
    std::string letters;
    for (const char c : name) {
        if (is_letter_or_digit(c) && !is_digit(c)) letters += small_letter(c);
    }
    return letters;
}

// Other masks, such as one of the entities in sight, are observations.
bool is_action_mask(std::string_view letters) {
    return is_among(letters, " mask masks ") || contains(letters, "actionmask") ||
           contains(letters, "actionsmask");
}

}  // namespace

std::vector<InputSource> input_sources(const Model& model) {
    std::set<std::string_view> computed_with;
    const std::set<std::string_view> results(model.outputs.begin(), model.outputs.end());
    std::set<std::string_view> read = results;
    for (const GraphNode& node : model.nodes) {
        read.insert(node.inputs.begin(), node.inputs.end());
        const bool hands_back =
            node.type == "Identity" && node.outputs.size() == 1 && results.contains(node.outputs[0]);
        if (!hands_back) computed_with.insert(node.inputs.begin(), node.inputs.end());
    }
    std::vector<InputSource> sources;
    for (const GraphInput& input : model.inputs) {
        const std::string letters = small_letters_of(input.name);
        // Godot RL and RLlib give a policy that has no memory an input for it all the same.
        const bool is_memory = is_among(letters, " stateins statein recurrentin ");
        const bool is_used =
            contains(letters, "obs") || (is_memory ? computed_with : read).contains(input.name);
        const bool is_noise = letters == "epsilon";  // In the exports of ML-Agents from TensorFlow.
        if (is_action_mask(letters)) {
            sources.push_back(InputSource::Ones);
        } else {
            sources.push_back(is_used && !is_noise ? InputSource::Caller : InputSource::Zeros);
        }
    }
    if (std::ranges::count(sources, InputSource::Caller) == 0) sources.front() = InputSource::Caller;
    return sources;
}

}  // namespace formic::onnx
