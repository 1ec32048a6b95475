#include "tools/export/outputs.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <zlib.h>

namespace woglac::exporting {
namespace {

[[noreturn]] void cannotWrite(const std::filesystem::path& path, std::string_view cause) {
    throw std::runtime_error(fmt::format("{}: cannot write: {}", path.string(), cause));
}

} // namespace

GzipFile::GzipFile(std::filesystem::path path) : path_(std::move(path)), file_(gzopen(path_.c_str(), "wb"), gzclose) {
    if (!file_)
        fail();
}

void GzipFile::append(ByteView bytes) {
    if (gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
        fail();
}

void GzipFile::close() {
    if (gzclose(file_.release()) != Z_OK)
        fail();
}

void GzipFile::fail() const { cannotWrite(path_, std::generic_category().message(errno)); }

BlobTable::BlobTable(std::filesystem::path path, const char* creation, const char* insertion)
    : path_(std::move(path)), database_(nullptr, sqlite3_close), insertion_(nullptr, sqlite3_finalize) {
    sqlite3* database = nullptr;
    const int opened = sqlite3_open(path_.c_str(), &database);
    database_.reset(database);
    check(opened);
    // A draft that fails is thrown away, and one that is whole is synced.
    for (const char* statement : {"PRAGMA journal_mode = OFF", "PRAGMA synchronous = OFF", "BEGIN", creation})
        check(sqlite3_exec(database, statement, nullptr, nullptr, nullptr));
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(database, insertion, -1, &prepared, nullptr));
    insertion_.reset(prepared);
}

void BlobTable::insert(i64 key, ByteView blob) {
    check(sqlite3_bind_int64(insertion_.get(), 1, key));
    check(sqlite3_bind_blob64(insertion_.get(), 2, blob.data(), blob.size(), SQLITE_STATIC));
    check(sqlite3_step(insertion_.get()));
    check(sqlite3_reset(insertion_.get()));
}

void BlobTable::commit() { check(sqlite3_exec(database_.get(), "COMMIT", nullptr, nullptr, nullptr)); }

void BlobTable::check(int result) const {
    if (result != SQLITE_OK && result != SQLITE_DONE)
        cannotWrite(path_, sqlite3_errstr(result));
}

} // namespace woglac::exporting
