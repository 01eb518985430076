#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/output_file.hpp"
#include "save/bytes.hpp"
#include "save/parcels.hpp"

namespace formic::replay {

/// The parcels of a recording, up to where it ends or is cut. It reads one only when it is asked for.
class RecordingFile {
public:
    using Kind = runtime::ParcelHead::Kind;
    struct Parcel {
        runtime::ParcelHead head;
        std::uint64_t offset;

        [[nodiscard]] bool is_keyframe() const { return head.kind != Kind::Tick && head.kind != Kind::Acts; }
        /// Whether it is a keyframe that only confirms what came before it.
        [[nodiscard]] bool follows() const { return head.kind == Kind::Keyframe || head.kind == Kind::End; }
    };

    static Result<RecordingFile> open(std::string path);

    /// The first is a keyframe.
    [[nodiscard]] std::span<const Parcel> parcels() const { return parcels_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const std::string& note() const { return note_; }
    /// A release that changes results or the hash gives recordings a new version.
    [[nodiscard]] bool is_from_earlier_release() const { return version_ < runtime::recording_file.version; }
    [[nodiscard]] bool has_large_blocks_only() const { return version_ == 1; }
    [[nodiscard]] bool has_output() const { return version_ > 1; }
    [[nodiscard]] bool digests_whole_columns() const { return version_ == 1; }

    template <class T>
    Result<T> read(const Parcel& parcel) const {
        const auto body = unpack(parcel);
        if (!body) return body.error();
        if (T value; runtime::decode(*body, value, version_)) return value;
        return damaged_at(parcel.head.tick);
    }
    /// Fails if the parcel is damaged.
    [[nodiscard]] Status check(const Parcel& parcel) const {
        const auto body = unpack(parcel);
        return body ? Status() : body.error();
    }
    [[nodiscard]] Error damaged_at(std::uint64_t tick) const;

private:
    RecordingFile(std::string path, FileHandle file) : path_(std::move(path)), file_(std::move(file)) {}

    Status scan();
    [[nodiscard]] Result<std::string> bytes_at(std::uint64_t offset, std::size_t count) const;
    [[nodiscard]] Result<std::string> unpack(const Parcel& parcel) const;

    std::string path_;
    FileHandle file_;
    std::uint32_t version_ = 0;
    std::string note_;
    std::vector<Parcel> parcels_;
};

}  // namespace formic::replay
