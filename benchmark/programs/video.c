// Encodes a moving picture with Theora, and decodes each frame again.
#include "scene.h"

#include <stdio.h>
#include <theora/theoradec.h>
#include <theora/theoraenc.h>

enum { WIDTH = 480, HEIGHT = 320, FRAMES = 40 };

static unsigned char planes[3][WIDTH * HEIGHT];

static th_dec_ctx *decoder_for(th_enc_ctx *encoder) {
  th_info info;
  th_comment sent, received;
  th_setup_info *setup = NULL;
  th_info_init(&info);
  th_comment_init(&sent);
  th_comment_init(&received);
  for (ogg_packet packet; th_encode_flushheader(encoder, &sent, &packet) > 0;)
    th_decode_headerin(&info, &received, &setup, &packet);
  return th_decode_alloc(&info, setup);
}

int main(void) {
  th_info info;
  th_info_init(&info);
  info.frame_width = info.pic_width = WIDTH;
  info.frame_height = info.pic_height = HEIGHT;
  info.fps_numerator = info.fps_denominator = 1;
  info.quality = 40;
  th_enc_ctx *encoder = th_encode_alloc(&info);
  th_dec_ctx *decoder = decoder_for(encoder);
  unsigned long sum = 0;
  for (int time = 0; time < FRAMES; time++) {
    th_ycbcr_buffer picture;
    for (int plane = 0; plane < 3; plane++) {
      const int width = WIDTH >> !!plane, height = HEIGHT >> !!plane;
      picture[plane] = (th_img_plane){width, height, width, planes[plane]};
      for (int i = 0; i < width * height; i++)
        planes[plane][i] = scene(i % width, i / width, time + plane);
    }
    th_encode_ycbcr_in(encoder, picture);
    const int is_last = time + 1 == FRAMES;
    ogg_packet packet;
    // NOLINTNEXTLINE(bugprone-infinite-loop): the encoder runs out of packets.
    while (th_encode_packetout(encoder, is_last, &packet) > 0) {
      th_decode_packetin(decoder, &packet, NULL);
      th_decode_ycbcr_out(decoder, picture);
      sum += (unsigned long)packet.bytes + picture[0].data[time];
    }
  }
  printf("%lu\n", sum);
}
