#include "loader/disk.hpp"

#include <system_error>

#include "formats/files.hpp"

namespace formic::formats {

namespace fs = std::filesystem;

std::string RealDisk::identify(const std::string& path) const {
    return (real_folder_of(folder_ / path) / fs::path(path).filename()).string();
}

bool RealDisk::has(const std::string& path) const {
    std::error_code ignored;
    return fs::is_regular_file(folder_ / path, ignored);
}

Result<std::shared_ptr<const SourceFile>> RealDisk::read(const std::string& path) const {
    return read_file(path, folder_);
}

std::vector<fs::path> RealDisk::files_beside(const std::string& path) const {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(real_folder_of(folder_ / path), error);
         entry != fs::directory_iterator(); entry.increment(error)) {
        if (entry->is_regular_file(error)) files.push_back(entry->path());
    }
    return files;
}

}  // namespace formic::formats
