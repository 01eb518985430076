#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <formic/format.hpp>

#include "base/source.hpp"

namespace formic::runtime {

/// All the text that a program was compiled from. A recording keeps it, and compiles it again with no disk.
struct Origin {
    struct File {
        std::string path;  ///< As it was asked for. One source can be asked for in several ways.
        std::shared_ptr<const SourceFile> source;
    };

    std::vector<File> files;
    std::uint32_t given = 0;  ///< The first so many were loaded together, and the rest were found from them.
    std::uint32_t own = 0;    ///< Which of the given ones this program is.
    bool on_disk = false;     ///< Whether they were read from files, and others looked for beside them.
    Formats formats{};        ///< Those that its loader had. A recording does not keep them.
};

}  // namespace formic::runtime
