// expect: heap-buffer-overflow
// flags: -lcrypto
// twin: token, 32 -> token, 20
// Hashes a 20-byte token with a length of 32; the system's libcrypto copies the input with memcpy.
#include <openssl/evp.h>
#include <stdlib.h>

int main(void) {
  unsigned char *token = calloc(1, 20), digest[EVP_MAX_MD_SIZE];
  EVP_MD_CTX *hash = EVP_MD_CTX_new();
  EVP_DigestInit_ex(hash, EVP_sha256(), NULL);
  EVP_DigestUpdate(hash, token, 32); // BUG
  EVP_DigestFinal_ex(hash, digest, NULL);
  EVP_MD_CTX_free(hash);
  free(token);
  return 0;
}
