#pragma once

#include "runtime/region/file_system.h"

#include <filesystem>

struct gzFile_s;
struct sqlite3;
struct sqlite3_stmt;

/// The kinds of file that exports write. Every failure is a `std::runtime_error` that names the file.
namespace woglac::exporting {

class PlainFile {
public:
    explicit PlainFile(const std::filesystem::path& path) : file_(region::hostFileSystem().create(path)) {}

    u64 size() const { return size_; }
    void append(ByteView bytes) { file_->write(std::exchange(size_, size_ + bytes.size()), bytes); }
    void overwrite(u64 offset, ByteView bytes) const { file_->write(offset, bytes); }
    void read(u64 offset, std::span<u8> bytes) const { file_->read(offset, bytes); }

private:
    std::unique_ptr<region::File> file_;
    u64 size_ = 0;
};

class GzipFile {
public:
    explicit GzipFile(std::filesystem::path path);

    void append(ByteView bytes);
    void close();

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

/// A new SQLite database of one table, with a blob for each number.
class BlobTable {
public:
    BlobTable(std::filesystem::path path, const char* creation, const char* insertion);

    void insert(i64 key, ByteView blob);
    void commit();

private:
    void check(int result) const;

    std::filesystem::path path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> insertion_;
};

} // namespace woglac::exporting
