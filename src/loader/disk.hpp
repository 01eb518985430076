// Where the files of behaviours are found.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <formic/load.hpp>
#include <formic/result.hpp>

#include "base/source.hpp"

namespace formic::loader {

using FileText = Result<std::shared_ptr<const SourceFile>>;

class Disk {
public:
    virtual ~Disk() = default;

    /// The same for all the ways to write the path of one file.
    [[nodiscard]] virtual std::string identify(const std::string& path) const = 0;
    /// Empty if there is no such file. The source may be called by another path to the same file.
    [[nodiscard]] virtual std::optional<FileText> find(const std::string& path) const = 0;
    /// As `find`, but a missing file is an error.
    [[nodiscard]] virtual FileText read(const std::string& path) const;
    /// For suggesting one in place of a file that is missing.
    [[nodiscard]] virtual std::vector<std::filesystem::path> files_beside(const std::string& /*path*/) const {
        return {};
    }
};

/// Relative paths start at `folder`, or else at the working folder.
std::shared_ptr<const Disk> real_disk(std::filesystem::path folder = {});
/// The files that a game's callback gives.
std::shared_ptr<const Disk> served_disk(FileReader read_file);

}  // namespace formic::loader
