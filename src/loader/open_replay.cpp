#include <formic/replay.hpp>

#include "loader/origin.hpp"
#include "record/player.hpp"

namespace formic {

Result<Replay> Replay::open(std::string_view path, std::span<const Program> replacements) {
    return replay::open(path, replacements, formats::compile_origin);
}

}  // namespace formic
