#include "loader/attachments.hpp"

#include <algorithm>
#include <filesystem>

#include "formats/fuzzy/fuzzy.hpp"
#include "formats/text_forms.hpp"
#include "neural/weights.hpp"

namespace formic::loader {
namespace {

template <class T>
std::shared_ptr<const T> shared(std::optional<T> value) {
    return value ? std::make_shared<const T>(std::move(*value)) : nullptr;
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

}  // namespace formic::loader
