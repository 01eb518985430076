#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/platform/platform.hpp"

namespace formic::platform {
namespace {

// Between opening a file and locking it, another process can remove or rename it.
bool still_names(const std::filesystem::path& path, int descriptor) {
    struct stat named {};
    struct stat opened {};
    return lstat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && S_ISREG(named.st_mode) &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

}  // namespace

bool may_write(const std::filesystem::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

bool sync_to_disk(std::FILE& file) {
    return fsync(fileno(&file)) == 0;
}

bool sync_folder(const std::filesystem::path& folder) {
    const int descriptor = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return true;
    const int error = fsync(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    errno = error;
    return error != EIO && error != ENOSPC;
}

std::FILE* create_held(const std::filesystem::path& path) {
    std::FILE* const file = std::fopen(path.c_str(), "wbxe");
    if (file == nullptr) return nullptr;
    // Where there are no locks, nobody removes it either.
    const bool is_taken = flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_taken && still_names(path, fileno(file))) return file;
    std::fclose(file);
    errno = EEXIST;
    return nullptr;
}

bool remove_unless_held(const std::filesystem::path& path) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return false;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && still_names(path, descriptor)) unlink(path.c_str());
    close(descriptor);
    return true;
}

bool in_same_binary(const void* a, const void* b) {
    Dl_info of_a{};
    Dl_info of_b{};
    dladdr(a, &of_a);
    dladdr(b, &of_b);
    return of_a.dli_fbase == of_b.dli_fbase;
}

}  // namespace formic::platform
