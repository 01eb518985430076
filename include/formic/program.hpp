#pragma once

#include <memory>
#include <string_view>
#include <utility>

namespace formic {

namespace runtime {
struct ProgramData;
}

/// A checked and compiled behaviour. It never changes, so copies are cheap and worlds and threads can share
/// one.
class Program {
public:
    /// The name given under `behavior`.
    [[nodiscard]] std::string_view name() const;

private:
    friend struct runtime::ProgramData;
    explicit Program(std::shared_ptr<const runtime::ProgramData> data) : data_(std::move(data)) {}
    std::shared_ptr<const runtime::ProgramData> data_;
};

}  // namespace formic
