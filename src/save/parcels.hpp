// What saves and recordings are made of: a signature, then parcels that are compressed and checksummed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <formic/result.hpp>

struct ZSTD_CCtx_s;

namespace formic::runtime {

struct FileKind {
    std::string_view magic;
    std::string_view name;
    std::uint32_t version;
};
inline constexpr FileKind save_file{"FORMICSV", "save", 2};
inline constexpr FileKind recording_file{"FORMICRC", "recording", 2};
inline constexpr FileKind group_file{"FORMICGR", "saved group", 1};

inline constexpr std::size_t signature_bytes = 12;
inline constexpr std::uint64_t largest_parcel = std::uint64_t{1} << 32U;

std::string signature_of(const FileKind& kind);
/// What keeps a file that starts with these bytes from being read as that kind.
std::optional<std::string> objection_to(std::string_view start, const FileKind& kind);

/// Of a file that starts with these bytes, to which there is no objection.
std::uint32_t version_in(std::string_view start);

struct ParcelHead {
    enum class Kind : std::uint32_t {
        World,
        Note,
        Jump,  ///< A keyframe that does not follow from what came before it.
        Keyframe,
        Tick,
        Acts,  ///< Those after the last tick.
        End,   ///< The last keyframe.
    };

    std::uint32_t own_checksum = 0;
    Kind kind = Kind::World;
    std::uint64_t tick = 0;
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;

    /// Empty if the bytes are damaged. There must be enough of them.
    static std::optional<ParcelHead> read(std::string_view bytes);
    /// The same for the `size` bytes that follow.
    [[nodiscard]] std::optional<std::string> unpack(std::string_view packed) const;
};

/// The body of a file that is one parcel of the kind `World`.
Result<std::string> unpack_file(std::string_view file, const FileKind& kind);

class Packer {
public:
    /// The values are Zstandard's levels.
    enum class Effort : std::int8_t { Least = -1, Usual = 1 };

    explicit Packer(Effort effort = Effort::Usual);
    Status add(std::string& file, ParcelHead::Kind kind, std::uint64_t tick, std::string_view body);

private:
    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
    Effort effort_;
};

}  // namespace formic::runtime
