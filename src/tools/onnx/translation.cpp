#include "tools/onnx/translation.hpp"

#include <algorithm>
#include <set>

#include "formats/text_forms.hpp"
#include "tools/onnx/circuit.hpp"
#include "tools/onnx/operators.hpp"

namespace formic::onnx {
namespace {

/// Of all that the nodes take and give. It bounds the time and memory that a file can ask for.
constexpr std::size_t most_elements_handled = 20'000'000;

std::string describe(const Node& node) {
    return node.name.empty() ? fmt::format("the node that gives '{}'", node.outputs.front())
                             : fmt::format("node '{}'", node.name);
}

/// In the order of the file, which ONNX requires to have each tensor before its uses.
std::vector<const Node*> needed_nodes(const Model& model, const std::string& tensor) {
    std::set<std::string_view> needed{tensor};
    std::vector<const Node*> nodes;
    for (std::size_t i = model.nodes.size(); i-- > 0;) {
        const Node& node = model.nodes[i];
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
    explicit Translation(const Model& model) : model_(model) {
        const Input& input = model.inputs.front();
        try {
            const Shape& shape = declared_shape(input);
            keep(input.name, {shape, circuit_.input(count_of(shape))}, input.whole);
        } catch (const Refusal& refusal) {
            refuse("input '{}': {}", input.name, refusal.what());
        }
    }

    void run(const Node& node) {
        require(!is_random(node),
                "operator '{}' in {} is random, and a network must give the same results each time",
                node.type, describe(node));
        const Operator apply = find_operator(node.type);
        require(apply != nullptr, "operator '{}' in {} is not supported", node.type, describe(node));
        try {
            Call call{node, model_.opset};
            for (const std::string& name : node.inputs) {
                call.inputs.push_back(name.empty() ? nullptr : &find(name));
                if (!name.empty()) count_work(*call.inputs.back());
            }
            call.whole = call.has(0) && call[0].whole;
            Tensor first = apply(call);
            keep(node.outputs.front(), std::move(first), call.whole);
            for (std::size_t i = 0; i < call.further_outputs.size(); ++i)
                keep(node.outputs[i + 1], std::move(call.further_outputs[i]), call.whole);
        } catch (const Refusal& refusal) {
            refuse("operator '{}' in {}: {}", node.type, describe(node), refusal.what());
        }
    }

    neural::Network finish(const std::string& tensor) { return circuit_.finish(find(tensor).elements); }

private:
    static const Shape& declared_shape(const Input& input) {
        require(input.shape.has_value(), "the shape of '{}' is not given", input.name);
        return *input.shape;
    }

    void count_work(const Tensor& tensor) {
        handled_ += tensor.elements.size();
        require(handled_ <= most_elements_handled, "the model is too large");
    }

    const Tensor& keep(const std::string& name, Tensor tensor, bool whole) {
        count_work(tensor);
        tensor.circuit = &circuit_;
        tensor.whole = whole;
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
        const auto input = std::ranges::find(model_.inputs, name, &Input::name);
        require(input != model_.inputs.end(), "tensor '{}' is needed, but no earlier node can give it", name);
        const bool is_mask = formats::fold_case(name).find("mask") != std::string::npos;
        return keep(name, Tensor(is_mask ? 1.0F : 0.0F).stretched(declared_shape(*input)), input->whole);
    }

    const Model& model_;
    Circuit circuit_;
    std::map<std::string, Tensor> tensors_;
    std::size_t handled_ = 0;
};

}  // namespace

bool is_random(const Node& node) {
    return node.type.starts_with("Random") || node.type == "Multinomial" || node.type == "Bernoulli";
}

neural::Network translate(const Model& model, const std::string& tensor) {
    Translation translation(model);
    for (const Node* const node : needed_nodes(model, tensor)) translation.run(*node);
    return translation.finish(tensor);
}

}  // namespace formic::onnx
