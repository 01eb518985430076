#include <memory>
#include <utility>

#include <formic/load.hpp>
#include <formic/replay.hpp>

#include "base/platform/float_mode.hpp"
#include "loader/library.hpp"
#include "loader/origin.hpp"
#include "record/player.hpp"

namespace formic {

Loader::Loader(FileReader read_file, Formats formats)
    : parser_(std::make_shared<loader::Parser>(std::move(formats))),
      served_(read_file ? loader::served_disk(std::move(read_file)) : nullptr) {}

Result<Program> Loader::load(std::string_view path) {
    const Result<std::vector<Program>> programs = load_all({std::string(path)});
    if (!programs) return programs.error();
    return programs->front();
}

Result<std::vector<Program>> Loader::load_all(std::span<const std::string> paths) {
    const platform::StandardFloats floats;
    loader::Library library(parser_, served_ ? served_ : loader::real_disk());
    for (const std::string& path : paths) library.add_file(path);
    return library.compile_all();
}

Result<Program> Loader::load_text(SourceText source, std::span<const SourceText> others) {
    const platform::StandardFloats floats;
    loader::Library library(parser_, nullptr);
    library.add_texts({&source, 1});
    library.add_texts(others);
    return library.compile(0);
}

Result<Replay> Replay::open(std::string_view path, std::span<const Program> replacements, Formats formats) {
    const auto parser = std::make_shared<loader::Parser>(std::move(formats));
    return replay::open(path, replacements, [parser](const runtime::Origin& origin) {
        return loader::compile_origin(origin, parser);
    });
}

}  // namespace formic
