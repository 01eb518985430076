// Behaviours that may refer to each other.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <formic/load.hpp>
#include <formic/program.hpp>

#include "base/diagnostics.hpp"
#include "formats/draft.hpp"
#include "loader/abstract_parts.hpp"
#include "loader/disk.hpp"
#include "loader/parser.hpp"
#include "loader/use.hpp"
#include "program/origin.hpp"

namespace formic::loader {

class Library {
public:
    /// Looks on `disk`, if there is one, for what is not among the behaviours that are added.
    Library(std::shared_ptr<Parser> parser, std::shared_ptr<const Disk> disk)
        : parser_(std::move(parser)), disk_(std::move(disk)) {}
    /// With these drafts and the real disk.
    explicit Library(std::vector<Draft> drafts, Formats added = linked_formats());

    void add(Draft draft);
    void add(const std::string& path, const FileText& file);
    void add_file(const std::string& path) { add(path, disk_->read(path)); }
    /// Each is parsed only if it may be needed. The texts must outlive the library.
    void add_texts(std::span<const SourceText> texts);

    /// Reports the errors of this draft and of those that it refers to.
    std::optional<Program> compile(std::size_t index, Diagnostics& diagnostics);
    Result<Program> compile(std::size_t index);
    /// It leaves out those that are only bases, unless there is no other.
    Result<std::vector<Program>> compile_all();
    /// Whether it is abstract, and meant to be: it says so itself, or another added file uses it.
    bool is_only_a_base(std::size_t index);
    /// Among the files of one draft, whether that of the first place uses that of the second, also by way of
    /// others.
    bool uses(std::size_t index, const Location& user, const Location& used);
    /// The added files that were parsed, then every path that was tried so far. Where there was no text, the
    /// source is null.
    [[nodiscard]] std::vector<runtime::Origin::File> files() const;
    /// The files that a compiled draft has brought in, as opposed to the behaviours that it only names.
    [[nodiscard]] std::vector<std::string> parts_of(std::size_t index) const;
    /// With the files that it uses brought in, as the compiler gets it. Empty if it could not be read.
    std::optional<model::Behavior> model_of(std::size_t index) {
        return completed(parsed(given_[index])).model;
    }
    /// What `agent<name>` means to any of the added behaviours. Null if it is not found, or is unreadable.
    const model::Behavior* model_called(std::string_view name);

private:
    struct Given {
        SourceText file;  ///< Only the name, if it came with its draft.
        std::shared_ptr<const Draft> draft{};
        const Draft* expanded = nullptr;
    };

    void add(std::shared_ptr<const Draft> draft);
    const Draft& parsed(Given& given);
    [[nodiscard]] runtime::Origin origin_of(std::size_t index) const;
    /// As the compiler gets it: expanded, and with the leader that the others imply.
    const Draft& completed(const Draft& draft);
    /// The added drafts that have it for `members`.
    std::vector<const Draft*> leaders_of(std::string_view kind);
    /// The narrowest kind that all the leaders are, and that can lead the member. Or null.
    const Text* common_kind(std::span<const Draft* const> leaders, const model::Behavior& member);
    /// The draft itself, if it needs no expansion.
    const Draft& expanded(const Draft& draft);
    /// Null if it needs none.
    const Expansion* expansion_of(const Draft& draft);
    std::vector<AbstractPart> abstract_parts_of(const Draft& draft);
    Result<const Draft*> find_used(const Text& use, const Draft& user);
    const Draft* find_file(const std::string& path);
    const Draft* open_file(const std::string& path);
    [[nodiscard]] std::string identify(const std::string& path) const;
    /// `named` has the draft that asks, and then those that it has named so far.
    const Draft* find(std::string_view name, std::span<const Draft* const> named);
    const Draft* find_among_used(std::string_view name, const Draft& user);
    const Draft* find_beside(std::string_view name, const Draft& from);

    std::shared_ptr<Parser> parser_;
    std::shared_ptr<const Disk> disk_;
    std::vector<Given> given_;
    std::map<std::string, const Draft*> tried_;                   ///< By path. Null where there is no file.
    std::map<std::string, std::shared_ptr<const Draft>> opened_;  ///< By what `identify` gives.
    std::map<const Draft*, Draft> misnamed_;  ///< Neighbours that hold another behaviour, with that error.
    std::map<const Draft*, Expansion> expansions_;
    std::multimap<const Draft*, const Draft*> parts_;
};

}  // namespace formic::loader
