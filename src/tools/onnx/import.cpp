#include "tools/onnx/import.hpp"

#include <algorithm>
#include <set>

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "tools/onnx/arithmetic.hpp"
#include "tools/onnx/circuit.hpp"
#include "tools/onnx/inputs.hpp"
#include "tools/onnx/model.hpp"
#include "tools/onnx/operators.hpp"

namespace formic::onnx {
namespace {

/// Each is tried out, which takes time.
constexpr std::size_t most_candidates = 32;

/// Of all that the nodes take and give. It bounds the time and memory that a file can ask for.
constexpr std::size_t most_elements_handled = 20'000'000;

bool is_random(const GraphNode& node) {
    return node.type.starts_with("Random") || node.type == "Multinomial" || node.type == "Bernoulli";
}

std::string describe(const GraphNode& node) {
    return node.name.empty() ? fmt::format("the node that gives '{}'", node.outputs.front())
                             : fmt::format("node '{}'", node.name);
}

/// In the order of the file, which ONNX requires to have each tensor before its uses.
std::vector<const GraphNode*> needed_nodes(const Model& model, const std::vector<std::string>& tensors) {
    std::set<std::string_view> needed(tensors.begin(), tensors.end());
    std::vector<const GraphNode*> nodes;
    for (std::size_t i = model.nodes.size(); i-- > 0;) {
        const GraphNode& node = model.nodes[i];
        const auto is_needed = [&](const std::string& name) {
            return !name.empty() && needed.contains(name);
        };
        if (std::ranges::none_of(node.outputs, is_needed)) continue;
        needed.insert(node.inputs.begin(), node.inputs.end());
        nodes.push_back(&node);
    }
    std::ranges::reverse(nodes);
    return nodes;
}

class Translation {
public:
    explicit Translation(const Model& model) : model_(model), sources_(input_sources(model)) {
        std::size_t width = 0;
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            starts_.push_back(width);
            if (sources_[i] == InputSource::Caller) width += count_of(declared_shape(model.inputs[i]));
        }
        require(width <= neural::most_width, "the inputs have {} values, and the most is {}", width,
                neural::most_width);
        arguments_ = circuit_.input(width);
    }

    void run(const GraphNode& node) {
        require(!is_random(node),
                "operator '{}' in {} is random, and a network must give the same results each time",
                node.type, describe(node));
        const Operator apply = find_operator(node.type);
        require(apply != nullptr, "operator '{}' in {} is not supported", node.type, describe(node));
        try {
            NodeCall call{node, model_.opset};
            for (const std::string& name : node.inputs) {
                call.inputs.push_back(name.empty() ? nullptr : &find(name));
                if (!name.empty()) count_work(*call.inputs.back());
            }
            if (call.has(0)) call.type = call[0].type;
            Tensor first = apply(call);
            keep(node.outputs.front(), std::move(first), call.type);
            for (std::size_t i = 0; i < call.further_outputs.size(); ++i)
                keep(node.outputs[i + 1], std::move(call.further_outputs[i]), call.type);
        } catch (const ImportError& refusal) {
            refuse("operator '{}' in {}: {}", node.type, describe(node), refusal.what());
        }
    }

    neural::Network finish(const std::vector<std::string>& tensors) {
        TensorValues result;
        for (const std::string& tensor : tensors) {
            const Tensor& part = find(tensor);
            count_work(part);
            result.insert(result.end(), part.elements.begin(), part.elements.end());
        }
        return circuit_.finish(result);
    }

private:
    static const Shape& declared_shape(const GraphInput& input) {
        require(input.shape.has_value(), "the shape of input '{}' is not given", input.name);
        return *input.shape;
    }

    Tensor input_values(std::size_t index, NumberType type) {
        const Shape& shape = declared_shape(model_.inputs[index]);
        if (sources_[index] != InputSource::Caller)
            return Tensor(sources_[index] == InputSource::Ones ? 1.0F : 0.0F).stretched(shape);
        const auto part = std::span(arguments_).subspan(starts_[index], count_of(shape));
        const Tensor given(shape, {part.begin(), part.end()}, &circuit_);
        return is_whole(type) ? converted(given, type) : given;
    }

    void count_work(const Tensor& tensor) {
        handled_ += tensor.elements.size();
        require(handled_ <= most_elements_handled, "the model is too large");
    }

    const Tensor& keep(const std::string& name, Tensor tensor, NumberType type) {
        count_work(tensor);
        tensor.circuit = &circuit_;
        tensor.type = type;
        const auto [kept, is_new] = tensors_.emplace(name, std::move(tensor));
        require(is_new || name.empty(), "tensor '{}' is made twice", name);
        return kept->second;
    }

    const Tensor& find(const std::string& name) {
        if (const auto made = tensors_.find(name); made != tensors_.end()) return made->second;
        if (const auto stored = model_.initializers.find(name); stored != model_.initializers.end()) {
            require(stored->second.problem.empty(), "tensor '{}': {}", name, stored->second.problem);
            return stored->second.tensor;
        }
        const auto input = std::ranges::find(model_.inputs, name, &GraphInput::name);
        require(input != model_.inputs.end(), "tensor '{}' is needed, but no earlier node can give it", name);
        const NumberType type = number_type(input->type);
        return keep(name, input_values(static_cast<std::size_t>(input - model_.inputs.begin()), type), type);
    }

    const Model& model_;
    std::vector<InputSource> sources_;
    std::vector<std::size_t> starts_;  ///< Of each input among the arguments.
    TensorValues arguments_;
    Circuit circuit_;
    std::map<std::string, Tensor> tensors_;
    std::size_t handled_ = 0;
};

/// Runs the nodes that the tensors need, which leaves the steps of a network. Throws a `ImportError`.
neural::Network translate(const Model& model, const std::vector<std::string>& tensors) {
    Translation translation(model);
    for (const GraphNode* const node : needed_nodes(model, tensors)) translation.run(*node);
    return translation.finish(tensors);
}

/// The tensors that noise is added to, or that a choice is drawn from.
std::vector<std::string> means_of(const Model& model) {
    std::set<std::string_view> noisy;
    std::vector<std::string> means;
    for (const GraphNode& node : model.nodes) {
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
            if (std::ranges::count(usable, tensor) == 0 && translate(model, {tensor}).uses_input())
                usable.push_back(tensor);
        } catch (const ImportError&) {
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

/// One name, or several with commas between them.
std::vector<std::string> tensors_named(const Model& model, const std::string& text) {
    std::vector<std::string_view> names;
    for (const GraphNode& node : model.nodes)
        names.insert(names.end(), node.outputs.begin(), node.outputs.end());
    for (const GraphInput& input : model.inputs) names.emplace_back(input.name);
    for (const auto& stored : model.initializers) names.emplace_back(stored.first);
    if (std::ranges::count(names, text) > 0) return {text};
    std::vector<std::string> tensors;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        const std::string& tensor =
            tensors.emplace_back(trim(std::string_view(text).substr(start, end - start)));
        if (std::ranges::count(names, tensor) == 0)
            refuse("the model has no tensor '{}'{}", tensor, did_you_mean(tensor, names));
        start = end + 1;
    }
    return tensors;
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
        return translate(*model, tensors_named(*model, output.value_or(model->outputs.front())));
    } catch (const ImportError& refusal) {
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
    } catch (const ImportError&) {
        return {};
    }
}

}  // namespace formic::onnx
