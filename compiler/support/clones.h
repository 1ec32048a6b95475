#pragma once

/// Compiles a hot native loop for each x86 vector width, to be chosen when the program loads. Since nothing is fused
/// or reordered, all clones give the same bits. The choice runs before a sanitizer is ready, so those builds go
/// without.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define WOGLAC_VECTOR_CLONES [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define WOGLAC_VECTOR_CLONES
#endif
