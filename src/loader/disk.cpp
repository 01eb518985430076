#include "loader/disk.hpp"

#include <system_error>
#include <utility>

#include "base/exception_text.hpp"
#include "base/platform/float_mode.hpp"
#include "formats/files.hpp"

namespace formic::loader {
namespace {

namespace fs = std::filesystem;

class RealDisk final : public Disk {
public:
    explicit RealDisk(fs::path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] std::string identify(const std::string& path) const override {
        return (formats::real_folder_of(folder_ / path) / fs::path(path).filename()).string();
    }
    [[nodiscard]] std::optional<FileText> find(const std::string& path) const override {
        if (std::error_code ignored; !fs::is_regular_file(folder_ / path, ignored)) return std::nullopt;
        return read(path);
    }
    [[nodiscard]] FileText read(const std::string& path) const override {
        return formats::read_file(path, folder_);
    }
    [[nodiscard]] std::vector<fs::path> files_beside(const std::string& path) const override {
        std::vector<fs::path> files;
        std::error_code error;
        for (fs::directory_iterator entry(formats::real_folder_of(folder_ / path), error);
             entry != fs::directory_iterator(); entry.increment(error)) {
            if (entry->is_regular_file(error)) files.push_back(entry->path());
        }
        return files;
    }

private:
    fs::path folder_;
};

class ServedDisk final : public Disk {
public:
    explicit ServedDisk(FileReader read_file) : read_file_(std::move(read_file)) {}

    [[nodiscard]] std::string identify(const std::string& path) const override {
        return fs::path(path).lexically_normal().generic_string();
    }
    [[nodiscard]] std::optional<FileText> find(const std::string& path) const override {
        const std::string name = identify(path);
        std::optional<std::string> bytes;
        try {
            const platform::GameFloats floats;
            bytes = read_file_(name);
        } catch (...) {
            return FileText(
                Error({Diagnostic{"cannot read the file: the reader threw " + exception_text(), name}}));
        }
        if (!bytes) return std::nullopt;
        return formats::decode_file(name, *bytes);
    }

private:
    FileReader read_file_;
};

}  // namespace

FileText Disk::read(const std::string& path) const {
    return find(path).value_or(Error({Diagnostic{"cannot read the file: there is no such file", path}}));
}

std::shared_ptr<const Disk> real_disk(fs::path folder) {
    return std::make_shared<RealDisk>(std::move(folder));
}

std::shared_ptr<const Disk> served_disk(FileReader read_file) {
    return std::make_shared<ServedDisk>(std::move(read_file));
}

}  // namespace formic::loader
