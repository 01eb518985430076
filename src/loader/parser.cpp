#include "loader/parser.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "formats/document.hpp"
#include "formats/files.hpp"
#include "formats/scxml/reader.hpp"
#include "formats/table/table_reader.hpp"
#include "formats/text_forms.hpp"
#include "formats/yaml/behavior_reader.hpp"
#include "loader/attachments.hpp"

namespace formic::loader {
namespace {

void read_yaml(const std::shared_ptr<const SourceFile>& file, Draft& draft) {
    if (const auto document = formats::parse_document(file, draft.diagnostics))
        formats::read_behavior(*document, draft);
}

void refuse_lua(const std::shared_ptr<const SourceFile>& file, Draft& draft) {
    draft.diagnostics.error(
        {file},
        "this program cannot read Lua; link it with formic::lua, and pass lua_format() to any Loader");
}

// Every ending that a behaviour can have. A file with another is taken to be in the first format.
constexpr auto built_in_formats = std::to_array<FileFormat>({{".yaml", read_yaml},
                                                             {".yml", read_yaml},
                                                             {".json", read_yaml},
                                                             {".csv", formats::read_table},
                                                             {".tsv", formats::read_table},
                                                             {".scxml", formats::read_scxml},
                                                             {".xml", formats::read_scxml},
                                                             {".lua", refuse_lua}});

const FileFormat& format_of(const std::string& path, const Formats& added) {
    const std::string ending = formats::fold_case(std::filesystem::path(path).extension().string());
    for (const FileFormat* format : added) {
        if (format != nullptr && format->ending == ending) return *format;
    }
    const auto found = std::ranges::find(built_in_formats, ending, &FileFormat::ending);
    return found != built_in_formats.end() ? *found : built_in_formats.front();
}

}  // namespace

std::vector<std::string_view> behavior_endings() {
    std::vector<std::string_view> endings(built_in_formats.size());
    std::ranges::transform(built_in_formats, endings.begin(), &FileFormat::ending);
    return endings;
}

Draft read_draft(const std::string& path, const Formats& added) {
    return read_draft(path, formats::read_file(path), added);
}

Draft read_draft(SourceText source, const Formats& added) {
    const std::string name(source.name);
    return read_draft(name, formats::decode_file(name, source.text), added);
}

Draft read_draft(const std::string& path, const FileText& file, const Formats& added) {
    if (!file) {
        Draft unreadable{.file = path};
        unreadable.diagnostics.add(file.error());
        return unreadable;
    }
    Draft draft{.file = (*file)->name(), .source = *file};
    if (const AttachmentKind kind = attachment_kind(draft.file); kind != AttachmentKind::None) {
        draft.diagnostics.error({*file},
                                kind == AttachmentKind::Fuzzy
                                    ? "this file is a fuzzy system; a behaviour names it under 'fuzzy'"
                                    : "this file is a network; a behaviour names it under 'networks'");
        return draft;
    }
    format_of(draft.file, added).read(*file, draft);
    return draft;
}

std::shared_ptr<const Draft> Parser::parse(const std::string& path, const FileText& file) {
    const auto known = file ? drafts_.find((*file)->name()) : drafts_.end();
    if (known != drafts_.end() && known->second->source->text() == (*file)->text()) return known->second;
    auto draft = std::make_shared<const Draft>(read_draft(path, file, added_));
    // Programs that are loaded apart must not share the state of a script.
    if (draft->source && !(draft->model && draft->model->scripted)) drafts_[draft->file] = draft;
    return draft;
}

}  // namespace formic::loader
