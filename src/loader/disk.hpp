// Where the files that a behaviour refers to are found.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <formic/result.hpp>

#include "base/source.hpp"

namespace formic::formats {

class Disk {
public:
    virtual ~Disk() = default;

    /// The same for all the ways to write the path of one file.
    [[nodiscard]] virtual std::string identify(const std::string& path) const = 0;
    [[nodiscard]] virtual bool has(const std::string& path) const = 0;
    /// The source may be called by another path to the same file.
    [[nodiscard]] virtual Result<std::shared_ptr<const SourceFile>> read(const std::string& path) const = 0;
    /// For suggesting one in place of a file that is missing.
    [[nodiscard]] virtual std::vector<std::filesystem::path> files_beside(const std::string& path) const = 0;
};

class RealDisk final : public Disk {
public:
    /// Relative paths start at `folder`, or else at the working folder.
    explicit RealDisk(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}

    [[nodiscard]] std::string identify(const std::string& path) const override;
    [[nodiscard]] bool has(const std::string& path) const override;
    [[nodiscard]] Result<std::shared_ptr<const SourceFile>> read(const std::string& path) const override;
    [[nodiscard]] std::vector<std::filesystem::path> files_beside(const std::string& path) const override;

private:
    std::filesystem::path folder_;
};

}  // namespace formic::formats
