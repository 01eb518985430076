#include "loader/origin.hpp"

#include <map>
#include <optional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "formats/files.hpp"

namespace formic::loader {
namespace {

using runtime::Origin;

// Answers as the real disk did, links and all.
class RememberedDisk final : public Disk {
public:
    explicit RememberedDisk(std::span<const Origin::File> found) {
        for (const Origin::File& file : found) sources_.emplace(file.path, file.source);
    }

    [[nodiscard]] std::string identify(const std::string& path) const override {
        return sources_.contains(path) ? sources_.at(path)->name() : path;
    }
    [[nodiscard]] std::optional<FileText> find(const std::string& path) const override {
        if (!sources_.contains(path)) return std::nullopt;
        return sources_.at(path);
    }

private:
    std::map<std::string, std::shared_ptr<const SourceFile>> sources_;
};

Error contradiction(std::string_view what) {
    return Error(fmt::format("the stored files of a behaviour make no sense: {}", what));
}

Status check_origin(const Origin& origin) {
    if (origin.own >= origin.given || origin.given > origin.files.size())
        return contradiction("its own file is not among them");
    if (!origin.on_disk && origin.given < origin.files.size())
        return contradiction("some were found on a disk that was not searched");
    std::map<std::string_view, const SourceFile*> by_name;
    std::map<std::string_view, const SourceFile*> by_path;
    for (std::size_t i = 0; i < origin.files.size(); ++i) {
        const auto& [path, source] = origin.files[i];
        if (!source) return contradiction(fmt::format("'{}' has no text", path));
        if (const auto text = formats::decode_file(source->name(), source->text()); !text)
            return text.error();
        const SourceFile* namesake = by_name.emplace(source->name(), source.get()).first->second;
        if (i < origin.given) continue;  // A host can give one name to two texts.
        const SourceFile* first = by_path.emplace(path, source.get()).first->second;
        if (namesake->text() != source->text() || first->name() != source->name())
            return contradiction(fmt::format("there are two versions of '{}'", path));
    }
    return {};
}

}  // namespace

Library library_of(const Origin& origin, std::shared_ptr<Parser> parser) {
    if (!parser) parser = std::make_shared<Parser>(origin.formats);
    const std::span files(origin.files);
    Library library(std::move(parser),
                    origin.on_disk ? std::make_shared<RememberedDisk>(files.subspan(origin.given)) : nullptr);
    for (const Origin::File& file : files.first(origin.given)) library.add(file.path, file.source);
    return library;
}

Result<Program> compile_origin(const Origin& origin, std::shared_ptr<Parser> parser) {
    if (const Status sound = check_origin(origin); !sound) return sound.error();
    return library_of(origin, std::move(parser)).compile(origin.own);
}

}  // namespace formic::loader
