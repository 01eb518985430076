// The formats of behaviours.
#include "formats/yaml/yaml_writer.hpp"
#include "fuzz/exercise.hpp"
#include "fuzz/input.hpp"
#include "fuzz/targets.hpp"
#include "loader/library.hpp"

namespace formic::fuzz {
namespace {

// Its code starts on the last line.
constexpr std::string_view frame_for_code = R"(behavior: wolf
members: wolf
leader: wolf
params: {speed: 2}
inputs: {dist: 5, seen: false}
vars: {x: 0, y: 1, hp: 9, n: int, flag: bool, position: vec2, v: vec3, target: agent<wolf>, mood: "calm"}
events: {hit: {damage: float}, noise: }
host: {can_see: {query: [agent], returns: bool}, play_sound: {action: [symbol]}}
states:
  idle:
    on:
      hit:
        do: |
          )";

void load_and_run(std::vector<SourceText> files) {
    const Result<Program> program = load_text(files.front(), std::span(files).subspan(1));
    if (accepted(program)) exercise(*program);
}

// What `convert` writes must load if its source does.
void load_run_and_convert(std::vector<SourceText> files) {
    const std::span others = std::span(files).subspan(1);
    const Result<Program> program = load_text(files.front(), others);
    if (!accepted(program)) return;
    exercise(*program);
    const std::string yaml = formats::write_yaml(loader::read_draft(files.front()).model.value());
    *load_text({"main.yaml", yaml}, others);
}

}  // namespace

void behavior(std::string_view input) {
    load_run_and_convert(files_in(input, "main.yaml"));
}

void table(std::string_view input) {
    load_run_and_convert(files_in(input, "main.csv"));
}

void scxml(std::string_view input) {
    load_run_and_convert({{"main.scxml", input}});
}

void lua(std::string_view input) {
    load_and_run(files_in(input, "main.lua"));
}

void code(std::string_view input) {
    std::string text(frame_for_code);
    for (const std::string_view line : split(input, "\n")) text.append(line).append("\n          ");
    load_and_run({{"wolf.yaml", text}});
}

}  // namespace formic::fuzz
