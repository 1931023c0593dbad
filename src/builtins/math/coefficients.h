/* Polynomials, lowest term first. Written by scripts/coefficients.sollya: do not edit. */
#pragma once

#if REAL_BITS == 32
/* exp(x) = 1 + x P(x); error 2^-23 */
static constant real exp_terms[] = {0x1.fffff6p-1f, 0x1.fffdc4p-2f, 0x1.555a7ap-3f, 0x1.573adcp-5f,
                                    0x1.0fa43p-7f};
/* exp2(x) = 1 + x P(x); error 2^-23 */
static constant real exp2_terms[] = {0x1.62e42ap-1f, 0x1.ebf9bap-3f, 0x1.c6b69cp-5f, 0x1.3ceb06p-7f,
                                     0x1.5bfc72p-10f};
/* exp10(x) = 1 + x P(x); error 2^-23 */
static constant real exp10_terms[] = {0x1.26bb16p1f, 0x1.5350d2p1f, 0x1.047448p1f, 0x1.2d81a4p0f,
                                      0x1.12b5c8p-1f};
/* 2^(i / n), for n entries */
static constant real table_of_powers[] = {
    0x1p0f,        0x1.059b0ep0f, 0x1.0b5586p0f, 0x1.11301ep0f, 0x1.172b84p0f, 0x1.1d4874p0f, 0x1.2387a6p0f,
    0x1.29e9ep0f,  0x1.306fep0f,  0x1.371a74p0f, 0x1.3dea64p0f, 0x1.44e086p0f, 0x1.4bfdaep0f, 0x1.5342b6p0f,
    0x1.5ab07ep0f, 0x1.6247ecp0f, 0x1.6a09e6p0f, 0x1.71f75ep0f, 0x1.7a1148p0f, 0x1.82589ap0f, 0x1.8ace54p0f,
    0x1.93737cp0f, 0x1.9c4918p0f, 0x1.a5503cp0f, 0x1.ae89fap0f, 0x1.b7f77p0f,  0x1.c199bep0f, 0x1.cb720ep0f,
    0x1.d5818ep0f, 0x1.dfc974p0f, 0x1.ea4afap0f, 0x1.f50766p0f};
/* 2c - log2(c), for c = (1 + i / n) / 2 */
static constant real table_of_logs_high[] = {
    0x1p1f,      0x1.fca2p0f, 0x1.f99cp0f, 0x1.f6e8p0f, 0x1.f48p0f,  0x1.f262p0f, 0x1.f088p0f, 0x1.eefp0f,
    0x1.ed96p0f, 0x1.ec78p0f, 0x1.eb92p0f, 0x1.eaep0f,  0x1.ea62p0f, 0x1.ea16p0f, 0x1.e9f8p0f, 0x1.ea06p0f,
    0x1.ea4p0f,  0x1.eaa2p0f, 0x1.eb2cp0f, 0x1.ebdcp0f, 0x1.ecbp0f,  0x1.eda8p0f, 0x1.eecp0f,  0x1.eff8p0f,
    0x1.f152p0f, 0x1.f2c8p0f, 0x1.f45cp0f, 0x1.f60cp0f, 0x1.f7d6p0f, 0x1.f9bcp0f, 0x1.fbbap0f, 0x1.fddp0f};
/* what that leaves */
static constant real table_of_logs_low[] = {0,
                                            0x1.2c8a72p-17f,
                                            0x1.20a6dep-21f,
                                            -0x1.62336ap-17f,
                                            -0x1.a39fbep-19f,
                                            -0x1.78b6d4p-17f,
                                            -0x1.6b9026p-19f,
                                            -0x1.eac382p-20f,
                                            0x1.ed0cbap-20f,
                                            -0x1.0e6ce8p-17f,
                                            -0x1.d448f8p-17f,
                                            0x1.408c78p-18f,
                                            0x1.60fe68p-17f,
                                            -0x1.5a32c2p-20f,
                                            -0x1.40358ep-19f,
                                            0x1.dc2d46p-18f,
                                            -0x1.a39fbep-20f,
                                            0x1.80abfcp-18f,
                                            0x1.ed0cbap-19f,
                                            -0x1.134c4ep-20f,
                                            -0x1.1c8f12p-22f,
                                            -0x1.fd64ep-17f,
                                            -0x1.3ab7cep-18f,
                                            0x1.9eap-17f,
                                            -0x1.9fd502p-17f,
                                            -0x1.1eb002p-18f,
                                            -0x1.48f554p-17f,
                                            -0x1.ca2e1ap-17f,
                                            0x1.25b3eep-22f,
                                            -0x1.9ab4p-17f,
                                            -0x1.acd89ap-19f,
                                            0x1.f7431p-17f};
/* exp(x) = 1 + x P(x) between entries; error 2^-24 */
static constant real short_exp_terms[] = {0x1.0000f6p0f, 0x1p-1f};
/* the same for exp2; error 2^-24 */
static constant real short_exp2_terms[] = {0x1.62e584p-1f, 0x1.ebfbdap-3f};
/* the same for exp10; error 2^-24 */
static constant real short_exp10_terms[] = {0x1.26bc36p1f, 0x1.535248p1f};
/* expm1(x) = x + x^2 P(x); error 2^-26 */
static constant real expm1_terms[] = {0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555714p-5f, 0x1.1227a4p-7f,
                                      0x1.6b766cp-10f};
/* sinh(x) = x + x^3 P(x^2); error 2^-26 */
static constant real sinh_terms[] = {0x1.5554bp-3f, 0x1.1227b2p-7f};
/* cosh(x) = 1 + x^2 P(x^2); error 2^-33 */
static constant real cosh_terms[] = {0x1p-1f, 0x1.5554e4p-5f, 0x1.6d515ep-10f};
/* log1p(x) = x + x^2 P(x); error 2^-25 */
static constant real log_terms[] = {-0x1.000014p-1f, 0x1.5555e6p-2f, -0x1.ffdddcp-3f, 0x1.99217cp-3f,
                                    -0x1.5884d2p-3f, 0x1.32dc62p-3f, -0x1.ee6364p-4f, 0x1.bbbd64p-5f};
/* 2 atanh(x) / log(2) = 2x / log(2) + x^3 P(x^2); error 2^-36 */
static constant real precise_log2_terms[] = {0x1.ec709ep-1f, 0x1.2776e8p-1f, 0x1.a5cac2p-2f, 0x1.5905e4p-2f};
/* log2(1 + x) = x (L + P(x)) between entries, where L is M_LOG2E; error 2^-28 */
static constant real short_log2_terms[] = {0x1.23a9a8p-26f, -0x1.715476p-1f, 0x1.ec83a6p-2f, -0x1.71655p-2f};
/* (1 - x)^(-1/3) = 1 + x P(x); error 2^-18 */
static constant real cbrt_terms[] = {0x1.5553aep-2f, 0x1.ca1ef4p-3f, 0x1.665404p-3f};
/* sin(x) = x + x^3 P(x^2) up to pi/4; error 2^-27 */
static constant real sin_terms[] = {-0x1.555544p-3f, 0x1.1106aap-7f, -0x1.990d7ep-13f};
/* cos(x) = 1 + x^2 P(x^2) up to pi/4; error 2^-24 */
static constant real cos_terms[] = {-0x1.ffffa8p-2f, 0x1.553c7ep-5f, -0x1.63f92cp-10f};
/* sinpi(x) = x P(x^2); error 2^-25 */
static constant real sinpi_terms[] = {0x1.921fb6p1f, -0x1.4abbd8p2f, 0x1.466b26p1f, -0x1.328004p-1f,
                                      0x1.407998p-4f};
/* tanpi(x) = x P(x^2) / (1 - 4 x^2); error 2^-24 */
static constant real tanpi_terms[] = {0x1.921fb4p1f, -0x1.1d8ed2p1f, -0x1.145e3ap-1f, -0x1.a0294p-3f,
                                      -0x1.ee946cp-4f};
/* 2^1 / pi, in pieces of 27 bits */
static constant double two_over_pi_pieces[] = {0x1.45f306cp-1,   0x1.c9c882cp-29,  -0x1.ac07b14p-57,
                                               -0x1.05c1598p-85, 0x1.bb81b6cp-113, 0x1.4acc9e4p-143,
                                               -0x1.e37dfp-171};
/* log1p(x) = x + x^2 P(x); error 2^-22 */
static constant real rough_log_terms[] = {-0x1.000038p-1f, 0x1.554e7p-2f,  -0x1.ff9342p-3f, 0x1.9b8df6p-3f,
                                          -0x1.6312a4p-3f, 0x1.21df04p-3f, -0x1.13405cp-4f};
/* log2(1 + x) = x P(x); error 2^-22 */
static constant real rough_log2_terms[] = {0x1.71547ap0f,  -0x1.7154dep-1f, 0x1.ec62fap-2f, -0x1.70fcbap-2f,
                                           0x1.29122cp-2f, -0x1.00a734p-2f, 0x1.a16ebp-3f,  -0x1.88669p-4f};
/* sin(2 pi x) = x P(x^2); error 2^-21 */
static constant real turn_sin_terms[] = {0x1.921fb4p2f,  -0x1.4abb98p5f, 0x1.466694p6f,
                                         -0x1.327782p6f, 0x1.4ad13cp5f,  -0x1.8f8616p3f};
/* cos(2 pi x) = 1 + x^2 P(x^2); error 2^-20 */
static constant real turn_cos_terms[] = {-0x1.3bd326p4f, 0x1.03b89ep6f, -0x1.5525ep6f, 0x1.d6d358p5f,
                                         -0x1.529e64p4f};
/* asin(x) = x + x^3 P(x^2); error 2^-27 */
static constant real asin_terms[] = {0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b72p-5f, 0x1.8c415ap-6f,
                                     0x1.5959aap-5f};
/* atan(x) = x + x^3 P(x^2); error 2^-25 */
static constant real atan_terms[] = {-0x1.555454p-2f, 0x1.9924d6p-3f, -0x1.1c37c4p-3f, 0x1.49e4ecp-4f};
/* erf(x) = x P(x^2) below 1; error 2^-24 */
static constant real erf_terms[] = {0x1.20dd74p0f,  -0x1.81266p-2f, 0x1.ce077cp-4f,
                                    -0x1.b5937p-6f, 0x1.420828p-8f, -0x1.268bc2p-11f};
/* erfc(1 + x) = exp2(P(x)); error 2^-22 */
static constant real erf_tail_terms[] = {-0x1.558ebap1f, -0x1.e74f62p1f, -0x1.37b492p0f, -0x1.c7d756p-5f,
                                         0x1.1e4d14p-7f};
/* erfc(x) exp(x^2) = P(x) / Q(x); error 2^-26 */
static constant real erfc_numerator_terms[] = {0x1p0f, 0x1.3f05a8p0f, 0x1.7ab226p-1f, 0x1.dd2cdp-3f,
                                               0x1.12e956p-5f};
/* its Q; error 2^-26 */
static constant real erfc_denominator_terms[] = {0x1p0f,        0x1.2ff192p1f,  0x1.35a3p1f,
                                                 0x1.572016p0f, 0x1.a6e8a2p-2f, 0x1.e7435cp-5f};
/* tgamma(2 + x) = 1 + x P(x); error 2^-25 */
static constant real gamma_terms[] = {0x1.b0ee62p-2f,   0x1.a5b978p-2f, 0x1.4e1f4cp-4f,  0x1.30221p-4f,
                                      -0x1.85dbf6p-13f, 0x1.6c12bap-7f, -0x1.b8092ap-9f, 0x1.37016p-9f};
/* lgamma(2 + x) = x P(x); error 2^-24 */
static constant real lgamma_terms[] = {0x1.b0ee6p-2f,   0x1.4a34ccp-2f, -0x1.13e104p-4f,  0x1.513406p-6f,
                                       -0x1.e2c3fep-8f, 0x1.79bb32p-9f, -0x1.581536p-10f, 0x1.2763f6p-11f};
/* Stirling's correction = P(1 / x^2) / x from 8 on; error 2^-25 */
static constant real stirling_terms[] = {0x1.55554ep-4f, -0x1.6a715cp-9f};
#else
/* exp(x) = 1 + x P(x); error 2^-57 */
static constant real exp_terms[] = {0x1p0,
                                    0x1.000000000000cp-1,
                                    0x1.555555555551bp-3,
                                    0x1.555555554fe5p-5,
                                    0x1.111111111f981p-7,
                                    0x1.6c16c185f1882p-10,
                                    0x1.a01a0155e8eecp-13,
                                    0x1.a01995f91b397p-16,
                                    0x1.71dec4db8c436p-19,
                                    0x1.28b0bd813db1fp-22,
                                    0x1.ae17328d3b19p-26};
/* exp2(x) = 1 + x P(x); error 2^-57 */
static constant real exp2_terms[] = {0x1.62e42fefa39efp-1,  0x1.ebfbdff82c5a6p-3,  0x1.c6b08d704a12cp-5,
                                     0x1.3b2ab6fb9fd9dp-7,  0x1.5d87fe789e99p-10,  0x1.4309130f6fc36p-13,
                                     0x1.ffcbfc667752fp-17, 0x1.62bfc64f78edcp-20, 0x1.b52522db2536dp-24,
                                     0x1.e61d57b36be8ap-28, 0x1.e972f12c4fed4p-32};
/* exp10(x) = 1 + x P(x); error 2^-57 */
static constant real exp10_terms[] = {0x1.26bb1bbb55516p1,   0x1.53524c73cea76p1,  0x1.0470591de2b43p1,
                                      0x1.2bd7609fd5312p0,   0x1.1429ffd2216d5p-1, 0x1.a7ed70a108e89p-3,
                                      0x1.16e4dee47c5e3p-4,  0x1.41165fa6161e3p-6, 0x1.4899f5cfd9f2cp-8,
                                      0x1.2f7315760c984p-10, 0x1.f73b5e74e53d8p-13};
/* 2^(i / n), for n entries */
static constant real table_of_powers[] = {0x1p0,
                                          0x1.0b5586cf9890fp0,
                                          0x1.172b83c7d517bp0,
                                          0x1.2387a6e756238p0,
                                          0x1.306fe0a31b715p0,
                                          0x1.3dea64c123422p0,
                                          0x1.4bfdad5362a27p0,
                                          0x1.5ab07dd485429p0,
                                          0x1.6a09e667f3bcdp0,
                                          0x1.7a11473eb0187p0,
                                          0x1.8ace5422aa0dbp0,
                                          0x1.9c49182a3f09p0,
                                          0x1.ae89f995ad3adp0,
                                          0x1.c199bdd85529cp0,
                                          0x1.d5818dcfba487p0,
                                          0x1.ea4afa2a490dap0};
/* 2c - log2(c), for c = (1 + i / n) / 2 */
static constant real table_of_logs_high[] = {0x1p1,
                                             0x1.f99c090537p0,
                                             0x1.f47fcb8c088p0,
                                             0x1.f087d28dfbp0,
                                             0x1.ed961ed0cb8p0,
                                             0x1.eb9115db838p0,
                                             0x1.ea62b07f348p0,
                                             0x1.e9f7d7f94ep0,
                                             0x1.ea3fe5c604p0,
                                             0x1.eb2c3da197p0,
                                             0x1.ecaffb8dc38p0,
                                             0x1.eebfb1520c8p0,
                                             0x1.f15130157f8p0,
                                             0x1.f45b5b85568p0,
                                             0x1.f7d60496cf8p0,
                                             0x1.fbb9ca64ec8p0};
/* what that leaves */
static constant real table_of_logs_low[] = {0,
                                            -0x1.3167ccc538261p-44,
                                            -0x1.6879fa00b120ap-43,
                                            0x1.7f5dc57266758p-43,
                                            0x1.1d406db502403p-44,
                                            0x1.1ee969a95f529p-43,
                                            -0x1.41dfc7d7c3321p-43,
                                            0x1.5669df6a2b592p-43,
                                            0x1.4bc302ffa76fbp-43,
                                            0x1.1d406db502403p-43,
                                            0x1.cd0cb4492f1bcp-43,
                                            -0x1.cb6f70109b0f1p-47,
                                            -0x1.66cccab240e9p-46,
                                            -0x1.6d25a5b8a19b2p-44,
                                            0x1.da6339da288fcp-43,
                                            0x1.635577970e04p-43};
/* exp(x) = 1 + x P(x) between entries; error 2^-56 */
static constant real short_exp_terms[] = {0x1.000000000000ap0,  0x1.fffffffffffc2p-2, 0x1.5555555406485p-3,
                                          0x1.5555555811543p-5, 0x1.11126e8ce32a9p-7, 0x1.6c15a469c8da8p-10};
/* the same for exp2; error 2^-56 */
static constant real short_exp2_terms[] = {0x1.62e42fefa39fdp-1,  0x1.ebfbdff82c553p-3,
                                           0x1.c6b08d6e8ca5cp-5,  0x1.3b2ab6fe2cb62p-7,
                                           0x1.5d89bd7cedccdp-10, 0x1.430814dfa86d3p-13};
/* the same for exp10; error 2^-56 */
static constant real short_exp10_terms[] = {0x1.26bb1bbb55521p1, 0x1.53524c73cea3fp1,  0x1.0470591ce35bfp1,
                                            0x1.2bd760a247933p0, 0x1.142b612944d65p-1, 0x1.a7ec1dfd74afcp-3};
/* expm1(x) = x + x^2 P(x); error 2^-55 */
static constant real expm1_terms[] = {0x1.0000000000005p-1,  0x1.555555555553bp-3,  0x1.55555555520fap-5,
                                      0x1.11111111187a4p-7,  0x1.6c16c17f362bdp-10, 0x1.a01a0178599dap-13,
                                      0x1.a019a687152b2p-16, 0x1.71de7f9a53c39p-19, 0x1.28a2ad546d98ep-22,
                                      0x1.ae7aa22635443p-26};
/* sinh(x) = x + x^3 P(x^2); error 2^-61 */
static constant real sinh_terms[] = {0x1.5555555555559p-3, 0x1.111111110f64cp-7, 0x1.a01a01b00978dp-13,
                                     0x1.71ddf7fb7de97p-19, 0x1.af5f5613a2544p-26};
/* cosh(x) = 1 + x^2 P(x^2); error 2^-58 */
static constant real cosh_terms[] = {0x1.000000000000bp-1, 0x1.5555555550243p-5, 0x1.6c16c18549d25p-10,
                                     0x1.a01997674a05p-16, 0x1.28afa28a90a67p-22};
/* 2 atanh(x) = 2x + x^3 P(x^2); error 2^-55 */
static constant real log_terms[] = {0x1.5555555555773p-1, 0x1.99999998f1715p-2, 0x1.249249b1b1f96p-2,
                                    0x1.c71c01a6b34d6p-3, 0x1.7474d8d52341fp-3, 0x1.385390f33c8acp-3,
                                    0x1.3ab8d260d29cep-3};
/* 2 atanh(x) / log(2) = 2x / log(2) + x^3 P(x^2); error 2^-66 */
static constant real precise_log2_terms[] = {0x1.ec709dc3a03fdp-1, 0x1.2776c50ef9e6ep-1, 0x1.a61762a72fa8ap-2,
                                             0x1.484b14366cb59p-2, 0x1.0c9a5e2d0c8a2p-2, 0x1.c6a143cae36e9p-3,
                                             0x1.878dd4537d2dfp-3, 0x1.870b118972d6bp-3};
/* log2(1 + x) = x (L - L x / 2 + P(x)) between entries, where L is M_LOG2E; error 2^-61 */
static constant real short_log2_terms[] = {
    0x1.7c64cbd520051p-56, -0x1.3976183fd121dp-57, 0x1.ec709dc3a031p-2,  -0x1.71547652b84b4p-2,
    0x1.2776c510c6256p-2,  -0x1.ec709dc11ce02p-3,  0x1.a6173b95f48fep-3, -0x1.7154777fd96f2p-3,
    0x1.48f84c6f7ff38p-3,  -0x1.27c9cee1799c2p-3};
/* (1 - x)^(-1/3) = 1 + x P(x); error 2^-18 */
static constant real cbrt_terms[] = {0x1.5553aebd2804ap-2, 0x1.ca1ef4e97acccp-3, 0x1.665371dcb4b68p-3};
/* sin(x) = x + x^3 P(x^2) up to pi/4; error 2^-57 */
static constant real sin_terms[] = {-0x1.5555555555548p-3, 0x1.111111110f75fp-7,   -0x1.a01a019bf28a8p-13,
                                    0x1.71de355f77afdp-19, -0x1.ae5e54da5248dp-26, 0x1.5d8e56d847a0fp-33};
/* cos(x) = 1 + x^2 P(x^2) up to pi/4; error 2^-53 */
static constant real cos_terms[] = {-0x1.fffffffffff96p-2, 0x1.555555554f06ep-5,   -0x1.6c16c16407987p-10,
                                    0x1.a019f81a6f377p-16, -0x1.27df4540492dap-22, 0x1.1b8b648933a73p-29};
/* sinpi(x) = x P(x^2); error 2^-54 */
static constant real sinpi_terms[] = {0x1.921fb54442d18p1,   -0x1.4abbce625be39p2,   0x1.466bc67759fccp1,
                                      -0x1.32d2cce5e66ebp-1, 0x1.5078346ab756fp-4,   -0x1.e30741a6ba9a8p-8,
                                      0x1.e8f023f73b57cp-12, -0x1.6f0536efc7126p-16, 0x1.8f9e5a085c7aap-21};
/* tanpi(x) = x P(x^2) / (1 - 4 x^2); error 2^-54 */
static constant real tanpi_terms[] = {0x1.921fb54442d18p1,    -0x1.1d8f9b879ba56p1,  -0x1.1401fac068fep-1,
                                      -0x1.af330b174a05p-3,   -0x1.70da21f59c038p-4, -0x1.43bd6c0248927p-5,
                                      -0x1.1e9788df895c4p-6,  -0x1.fa72f56957836p-8, -0x1.d758f261aa357p-9,
                                      -0x1.24dcbbeb8f0f3p-10, -0x1.54088ef71da54p-10};
/* 2^257 / pi, in pieces of 53 bits */
static constant double two_over_pi_pieces[] = {
    0x1.45f306dc9c883p255,   -0x1.6b01ec5417056p201,  -0x1.6447e493ad4cep147,  0x1.e21c820ff28b2p93,
    -0x1.508510ea79237p38,   0x1.b8e909374b802p-18,   -0x1.b6d115f62e6dep-72,  -0x1.80f10a71a76b3p-127,
    0x1.cfba208d7d4bbp-182,  -0x1.2edec598e3f65p-238, -0x1.741037d8cdc54p-293, 0x1.cc1a99cfa4e42p-347,
    0x1.7e2ef7e4a0ec8p-402,  -0x1.da00087e99fcp-462,  -0x1.0d0ee74a5f593p-516, 0x1.f6d367ecf27cbp-572,
    0x1.36e9e8c7ecd3dp-629,  -0x1.00ae9456c229cp-683, -0x1.41a0e84c2f8c6p-740, -0x1.0eb5ada2b2809p-797,
    -0x1.0277039517bd5p-851, 0x1.98237e3db5d6p-911,   -0x1.e6087beca1794p-965};
/* asin(x) = x + x^3 P(x^2); error 2^-55 */
static constant real asin_terms[] = {0x1.555555555539p-3,  0x1.333333336e80fp-4,  0x1.6db6db427a4f8p-5,
                                     0x1.f1c72c38fb342p-6, 0x1.6e89f440197a7p-6,  0x1.1c6be1a687738p-6,
                                     0x1.c6fdc1aaa5333p-7, 0x1.8ec2fca604435p-7,  0x1.abcf5cd7c44efp-8,
                                     0x1.3ff4a990b2879p-6, -0x1.09d32833a0d94p-6, 0x1.056d6c8139f2bp-5};
/* atan(x) = x + x^3 P(x^2); error 2^-54 */
static constant real atan_terms[] = {-0x1.5555555555317p-2, 0x1.9999999949583p-3,  -0x1.2492490573de3p-3,
                                     0x1.c71c65cca2d67p-4,  -0x1.745bc2eb68ccfp-4, 0x1.3afc319656c4bp-4,
                                     -0x1.10050e12f5c4fp-4, 0x1.d253a2b2ca296p-5,  -0x1.651451fec6d32p-5,
                                     0x1.5c471765bb3eep-6};
/* erf(x) = x P(x^2) below 1; error 2^-56 */
static constant real erf_terms[] = {0x1.20dd750429b6dp0,    -0x1.812746b0379b2p-2,  0x1.ce2f21a0408d1p-4,
                                    -0x1.b82ce311ee09bp-6,  0x1.565bccf7e2856p-8,   -0x1.c02db0149d904p-11,
                                    0x1.f9a2b75531772p-14,  -0x1.f4ca204c771c4p-17, 0x1.b97e44280cf91p-20,
                                    -0x1.5bfe7638444d1p-23, 0x1.d6e3ddfeb015dp-27,  -0x1.ab15c51d25c29p-31};
/* erfc(1 + x) = exp2(P(x)); error 2^-52 */
static constant real erf_tail_terms[] = {
    -0x1.558eada6637f5p1,   -0x1.e75328fe789e4p1,   -0x1.37627e9b6ca0bp0,   -0x1.eb31365fc3f8fp-5,
    0x1.da575dec8b453p-7,   -0x1.7603452f9e152p-9,  0x1.66efb6f9d35ecp-12,  0x1.3fb55df7e9498p-15,
    -0x1.4bd7dc8748fbbp-15, 0x1.e227286f534c6p-17,  -0x1.d1a3fcd9502e7p-19, 0x1.2fc347a593021p-21,
    -0x1.b2b8437033a93p-25, -0x1.673ad4881da1cp-31, 0x1.748ffe84f3e91p-31,  -0x1.c521af71bb893p-35};
/* erfc(x) = (1 + x P(x) / 8)^-8; error 2^-53 */
static constant real erf_root_terms[] = {
    0x1.20dd750429b6dp0,    0x1.6eb167b830322p-1,  0x1.9209b30f636bep-3,   0x1.bd065ad363c4dp-6,
    0x1.4d2ccc1ecbeb7p-7,   0x1.68816264b5b8p-9,   -0x1.e37984bcf8803p-13, 0x1.12b60c0db0bfp-13,
    0x1.b9ef8f48bdf95p-15,  -0x1.bf55181ec839p-16, 0x1.4a82bc323f973p-18,  0x1.846b4568ea7cbp-19,
    -0x1.5a3d54d756224p-19, 0x1.2fb69e026ae62p-20, -0x1.6926792898995p-22, 0x1.34faf48d11cd8p-24,
    -0x1.74c94ff7c6445p-27, 0x1.1fd2cf6762584p-30, -0x1.713d31f93895fp-35, -0x1.c917d16824b01p-39,
    0x1.1cde02ae4118fp-41,  -0x1.68eda66cd59f7p-46};
/* erfc(x) exp(x^2) = P(x) / Q(x); error 2^-52 */
static constant real erfc_numerator_terms[] = {0x1p0,
                                               0x1.1814162227978p1,
                                               0x1.2f2c91d631e77p1,
                                               0x1.a0f138a7e8ffdp0,
                                               0x1.8d75a0db83591p-1,
                                               0x1.0f3915c349f8ep-2,
                                               0x1.08eb404adbdb2p-4,
                                               0x1.665311c8eb49cp-7,
                                               0x1.32bcb78d46edcp-10,
                                               0x1.00c2632b2fc3ep-14};
/* its Q; error 2^-52 */
static constant real erfc_denominator_terms[] = {0x1p0,
                                                 0x1.a882d0a43c72bp1,
                                                 0x1.47177bc3e22a2p2,
                                                 0x1.35352eb325dd1p2,
                                                 0x1.8e5400b7f5146p1,
                                                 0x1.6ea5bfc9ce1ddp0,
                                                 0x1.ea992c2f0473p-2,
                                                 0x1.d9cdd902d33cep-4,
                                                 0x1.3e7217389a516p-6,
                                                 0x1.0fd6b7f0b9d28p-9,
                                                 0x1.c7181406d91fbp-14};
/* tgamma(2 + x) = 1 + x P(x); error 2^-55 */
static constant real gamma_terms[] = {0x1.b0ee6072093cdp-2,   0x1.a5b978b96bebfp-2,   0x1.4e2399846576cp-4,
                                      0x1.301fbb0f256f8p-4,   -0x1.17f3743ccd53ep-12, 0x1.6d7eeacaa4838p-7,
                                      -0x1.75e6e81ee0e77p-9,  0x1.13c44952cdbaap-9,   -0x1.e21f65e47123dp-11,
                                      0x1.011af8220056cp-11,  -0x1.f93d531467eap-13,  0x1.fe48fddb4162cp-14,
                                      -0x1.ff56b6b2e62aap-15, 0x1.00273ce4d4224p-15,  -0x1.ea10cd6c96c97p-17,
                                      0x1.ea439aee932f2p-18,  -0x1.5546b00fac036p-18, 0x1.5583731213862p-19};
/* lgamma(2 + x) = x P(x); error 2^-55 */
static constant real lgamma_terms[] = {0x1.b0ee6072093cep-2,   0x1.4a34cc4a60fa6p-2,   -0x1.13e001a557555p-4,
                                       0x1.51322ac7d831bp-6,   -0x1.e404fc21d904bp-8,  0x1.7add6eadff7f7p-9,
                                       -0x1.38ac5bfce0e87p-10, 0x1.0b36af58585cap-11,  -0x1.d3fd6a92320e4p-13,
                                       0x1.a127ce0afcd41p-14,  -0x1.78d8f82e2248fp-15, 0x1.5808a05e69423p-16,
                                       -0x1.3d4cead6aec8fp-17, 0x1.2621e25f4bd1ep-18,  -0x1.08fc9f0ca1da3p-19,
                                       0x1.f025c5a63e78fp-21,  -0x1.37fe52844d495p-21, 0x1.272859eacf634p-22};
/* Stirling's correction = P(1 / x^2) / x from 8 on; error 2^-54 */
static constant real stirling_terms[] = {0x1.5555555555553p-4,  -0x1.6c16c16bbe2d1p-9,
                                         0x1.a019fd7d69091p-11, -0x1.380efc344e133p-11,
                                         0x1.b71161ddc1bp-11,   -0x1.b2d17eb1e8a9fp-10};
#endif
