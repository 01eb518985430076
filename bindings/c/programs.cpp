#include <formic/load.hpp>

#include "hosted_world.hpp"
#include "program/program_data.hpp"

using namespace formic;
using namespace formic::c;

namespace {

formic_program handle_for(const Program& program) {
    return {adopt(Kind::Program, std::make_unique<HostedProgram>(program))};
}

SourceText source_from_c(const formic_source_text& source) {
    const std::span text = required(source.text, source.bytes, "text");
    return {required_text(source.name, "name"), {text.data(), text.size()}};
}

}  // namespace

formic_status formic_load(const char* path, formic_program* program) {
    return guarded([&] {
        formic_program& loaded = required(program, "program");
        loaded = handle_for(value_of(load(required_text(path, "path"))));
    });
}

formic_status formic_load_all(const char* const* paths, uint32_t count, formic_program* programs) {
    return guarded([&] {
        const std::span loaded = required(programs, count, "programs");
        std::vector<std::string> files;
        for (const char* path : required(paths, count, "paths"))
            files.emplace_back(required_text(path, "path"));
        const std::vector<Program> all = value_of(load_all(files));
        std::ranges::fill(loaded, formic_program{});
        for (const Program& one : all) loaded[runtime::ProgramData::of(one).origin.own] = handle_for(one);
    });
}

formic_status formic_load_text(const formic_source_text* source, const formic_source_text* others,
                               uint32_t other_count, formic_program* program) {
    return guarded([&] {
        formic_program& loaded = required(program, "program");
        std::vector<SourceText> texts;
        for (const formic_source_text& other : required(others, other_count, "others"))
            texts.push_back(source_from_c(other));
        loaded = handle_for(value_of(load_text(source_from_c(required(source, "source")), texts)));
    });
}

formic_status formic_program_name(formic_program program, const char** name) {
    // It views the whole of a std::string.
    return guarded([&] { required(name, "name") = program_of(program).name().data(); });
}

formic_status formic_program_destroy(formic_program program) {
    return guarded([&] { destroy<HostedProgram>(Kind::Program, program.id); });
}
