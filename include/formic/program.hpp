#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace formic {

struct Reflection;

namespace runtime {
struct ProgramData;
}

/// A checked and compiled behaviour. It never changes, so copies are cheap and worlds and threads can share
/// one.
class Program {
public:
    /// The name given under `behavior`.
    [[nodiscard]] std::string_view name() const;
    /// What it declares. The first call builds that, and it lasts as long as any copy of the program does.
    [[nodiscard]] const Reflection& reflection() const;
    /// The dotted path of `reflection().states[state]`. Empty for the root, and for an index past the last.
    [[nodiscard]] std::string state_path(std::uint32_t state) const;

    /// Whether they are copies of one program. Loading a file again gives another.
    friend bool operator==(const Program&, const Program&) = default;

private:
    friend struct runtime::ProgramData;
    explicit Program(std::shared_ptr<const runtime::ProgramData> data) : data_(std::move(data)) {}
    std::shared_ptr<const runtime::ProgramData> data_;
};

}  // namespace formic
