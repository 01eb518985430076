#include "save/parcels.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

namespace formic::runtime {
namespace {

static_assert(sizeof(ParcelHead) == 32 && std::has_unique_object_representations_v<ParcelHead>);

// Starting to compress takes longer than writing this many bytes.
constexpr std::size_t longest_plain_body = 2048;

/// Writes a Zstandard frame of one raw block, and gives its size.
std::size_t write_plain_frame(char* frame, std::string_view body) {
    constexpr std::uint32_t magic = ZSTD_MAGICNUMBER;
    constexpr std::uint8_t one_segment_with_long_size = 0xA0;
    const auto size = static_cast<std::uint32_t>(body.size());
    const std::uint32_t last_raw_block = size << 3U | 1U;
    std::size_t used = 0;
    const auto put = [&](const void* bytes, std::size_t count) {
        std::copy_n(static_cast<const char*>(bytes), count, frame + used);
        used += count;
    };
    put(&magic, 4);
    put(&one_segment_with_long_size, 1);
    put(&size, 4);
    put(&last_raw_block, 3);
    put(body.data(), body.size());
    return used;
}

std::uint32_t checksum_of(ParcelHead head) {
    head.own_checksum = 0;
    return static_cast<std::uint32_t>(XXH3_64bits(&head, sizeof head));
}

}  // namespace

std::string signature_of(const FileKind& kind) {
    return std::string(kind.magic).append(reinterpret_cast<const char*>(&kind.version), sizeof kind.version);
}

std::uint32_t version_in(std::string_view start) {
    std::uint32_t version = 0;
    std::memcpy(&version, start.data() + signature_bytes - sizeof version, sizeof version);
    return version;
}

std::optional<std::string> objection_to(std::string_view start, const FileKind& kind) {
    if (start.empty()) return fmt::format("this is empty, and not a {}", kind.name);
    if (!start.starts_with(kind.magic) && !kind.magic.starts_with(start)) {
        for (const FileKind& other : {save_file, recording_file, group_file}) {
            if (start.starts_with(other.magic))
                return fmt::format("this is a {}, not a {}", other.name, kind.name);
        }
        return fmt::format("this is not a Formic {}", kind.name);
    }
    if (start.size() < signature_bytes) return fmt::format("the {} is cut short", kind.name);
    const std::uint32_t version = version_in(start);
    if (version == 0) return fmt::format("the {} is damaged", kind.name);
    if (version <= kind.version) return std::nullopt;
    return fmt::format(
        "the {} is from a newer Formic: its format has version {}, and this one reads up to {}", kind.name,
        version, kind.version);
}

std::optional<ParcelHead> ParcelHead::read(std::string_view bytes) {
    ParcelHead head;
    std::memcpy(static_cast<void*>(&head), bytes.data(), sizeof head);
    const bool whole =
        head.own_checksum == checksum_of(head) && head.kind <= Kind::End && head.size <= largest_parcel;
    return whole ? std::optional(head) : std::nullopt;
}

std::optional<std::string> ParcelHead::unpack(std::string_view packed) const {
    if (XXH3_64bits(packed.data(), packed.size()) != checksum) return std::nullopt;
    const std::uint64_t full_size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    // No block is smaller than 4 bytes, so a small file cannot claim much memory.
    if (full_size > largest_parcel || full_size > packed.size() / 4 * ZSTD_BLOCKSIZE_MAX) return std::nullopt;
    std::string body(full_size, '\0');
    if (ZSTD_decompress(body.data(), body.size(), packed.data(), packed.size()) != full_size)
        return std::nullopt;
    return body;
}

Result<std::string> unpack_file(std::string_view file, const FileKind& kind) {
    if (auto objection = objection_to(file, kind)) return Error(std::move(*objection));
    const Error cut_short(fmt::format("the {} is cut short", kind.name));
    const Error damaged(fmt::format("the {} is damaged", kind.name));
    file.remove_prefix(signature_bytes);
    if (file.size() < sizeof(ParcelHead)) return cut_short;
    const auto head = ParcelHead::read(file);
    file.remove_prefix(sizeof(ParcelHead));
    if (!head || head->kind != ParcelHead::Kind::World || file.size() > head->size) return damaged;
    if (file.size() < head->size) return cut_short;
    std::optional<std::string> body = head->unpack(file);
    if (!body) return damaged;
    return std::move(*body);
}

Packer::Packer(Effort effort) : context_(ZSTD_createCCtx(), &ZSTD_freeCCtx), effort_(effort) {}

Status Packer::add(std::string& file, ParcelHead::Kind kind, std::uint64_t tick, std::string_view body) {
    const std::size_t room = ZSTD_compressBound(body.size());
    if (room > largest_parcel) return Error("the world is too large to be stored: it takes 4 GiB or more");
    const std::size_t start = file.size();
    file.resize(start + sizeof(ParcelHead) + room);
    char* const packed = file.data() + start + sizeof(ParcelHead);
    std::size_t size = 0;
    if (effort_ == Effort::Least && body.size() <= longest_plain_body) {
        size = write_plain_frame(packed, body);
    } else if (context_) {
        size = ZSTD_compressCCtx(context_.get(), packed, room, body.data(), body.size(),
                                 static_cast<int>(effort_));
    }
    if (size == 0 || ZSTD_isError(size) != 0) return Error("there is no memory for compressing the world");
    ParcelHead head{0, kind, tick, size, XXH3_64bits(packed, size)};
    head.own_checksum = checksum_of(head);
    std::memcpy(file.data() + start, &head, sizeof head);
    file.resize(start + sizeof head + size);
    return {};
}

}  // namespace formic::runtime
