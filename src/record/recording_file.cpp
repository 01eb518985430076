#include "record/recording_file.hpp"

#include <fmt/core.h>

namespace formic::replay {

using runtime::ParcelHead;

Result<RecordingFile> RecordingFile::open(std::string path) {
    FileHandle file(std::fopen(path.c_str(), "rb"), &std::fclose);
    if (!file) return file_failure(path, "read");
    RecordingFile recording(std::move(path), std::move(file));
    if (const Status scanned = recording.scan(); !scanned) return scanned.error();
    return recording;
}

Status RecordingFile::scan() {
    const auto start = bytes_at(0, runtime::signature_bytes);
    if (!start) return start.error();
    if (auto objection = runtime::objection_to(*start, runtime::recording_file))
        return error_in(path_, std::move(*objection));
    version_ = runtime::version_in(*start);
    if (std::fseek(file_.get(), 0, SEEK_END) != 0) return file_failure(path_, "read");
    const auto size = static_cast<std::uint64_t>(std::ftell(file_.get()));

    for (std::uint64_t offset = runtime::signature_bytes; offset + sizeof(ParcelHead) <= size;) {
        const auto bytes = bytes_at(offset, sizeof(ParcelHead));
        if (!bytes) return bytes.error();
        // A system that goes down can leave zeros where the last bytes should be.
        if (bytes->size() < sizeof(ParcelHead) || bytes->find_first_not_of('\0') == std::string::npos) break;
        const auto head = ParcelHead::read(*bytes);
        const bool in_place = head && (parcels_.empty()       ? head->kind == Kind::Note
                                       : parcels_.size() == 1 ? head->kind == Kind::Jump
                                                              : head->kind >= Kind::Jump);
        if (!in_place) return damaged_at(parcels_.empty() ? 0 : parcels_.back().head.tick);
        const Parcel parcel{*head, offset + sizeof(ParcelHead)};
        offset = parcel.offset + head->size;
        if (offset <= size) parcels_.push_back(parcel);
    }
    if (parcels_.size() < 2) return error_in(path_, "the recording is cut short before its first keyframe");
    auto note = unpack(parcels_.front());
    if (!note) return note.error();
    note_ = std::move(*note);
    parcels_.erase(parcels_.begin());
    return {};
}

Result<std::string> RecordingFile::bytes_at(std::uint64_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    if (std::fseek(file_.get(), static_cast<long>(offset), SEEK_SET) != 0) return file_failure(path_, "read");
    bytes.resize(std::fread(bytes.data(), 1, count, file_.get()));
    if (std::ferror(file_.get()) != 0) return file_failure(path_, "read");
    return bytes;
}

Result<std::string> RecordingFile::unpack(const Parcel& parcel) const {
    const auto packed = bytes_at(parcel.offset, parcel.head.size);
    if (!packed) return packed.error();
    if (auto body = parcel.head.unpack(*packed)) return std::move(*body);
    return damaged_at(parcel.head.tick);
}

Error RecordingFile::damaged_at(std::uint64_t tick) const {
    return error_in(path_, fmt::format("the recording is damaged near tick {}", tick));
}

}  // namespace formic::replay
