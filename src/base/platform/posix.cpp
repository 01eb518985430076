#include <dlfcn.h>
#include <unistd.h>

#include "base/platform/platform.hpp"

namespace formic::platform {

bool may_write(const std::filesystem::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

bool sync_to_disk(std::FILE& file) {
    return fsync(fileno(&file)) == 0;
}

std::uint64_t process_id() {
    return static_cast<std::uint64_t>(getpid());
}

bool in_same_binary(const void* a, const void* b) {
    Dl_info of_a{};
    Dl_info of_b{};
    dladdr(a, &of_a);
    dladdr(b, &of_b);
    return of_a.dli_fbase == of_b.dli_fbase;
}

}  // namespace formic::platform
