# Anopheles gambiae from Burkina Faso, as in Kern and Schrider (2018), with moderate selection.
# The sizes, theta and rho are those of the worked example in diploSHIC's wiki, with N0 = 12.5
# million. Alpha is the range that the paper's text implies; its Figure 10 gives a tenth of it.
sample_size: 60
window_size: 5000
# theta per frame from 1750 to 17502
mutation_rate: {uniform: [6.363636e-10, 6.364364e-09]}
# rho per frame with mean 19252, cut at 57757
recombination_rate: {truncated_exponential: [7.000727e-09, 2.100255e-08]}
sweeps:
  # alpha from 2500 to 25000
  selection_coefficient: {uniform: [1.0e-4, 1.0e-3]}
  # up to 0.0004 in units of 4 N0 generations
  age: {uniform: [0, 20000]}
  start_frequency: {uniform: [0, 0.2]}
histories:
- - {generations_ago: 0, size: 12500000}
  - {generations_ago: 1900, size: 12514475}
  - {generations_ago: 3850, size: 12558662}
  - {generations_ago: 5850, size: 12723125}
  - {generations_ago: 7850, size: 12741688}
  - {generations_ago: 9900, size: 12777862}
  - {generations_ago: 12000, size: 12823737}
  - {generations_ago: 14100, size: 12876575}
  - {generations_ago: 16300, size: 12885300}
  - {generations_ago: 18450, size: 12887888}
  - {generations_ago: 22950, size: 12889638}
  - {generations_ago: 44550, size: 12876575}
  - {generations_ago: 47150, size: 12838825}
  - {generations_ago: 49750, size: 12740575}
  - {generations_ago: 52350, size: 12741688}
  - {generations_ago: 55000, size: 12738575}
  - {generations_ago: 57700, size: 12740575}
  - {generations_ago: 60450, size: 12757513}
  - {generations_ago: 63250, size: 12736575}
  - {generations_ago: 66050, size: 12673875}
  - {generations_ago: 68900, size: 12558538}
  - {generations_ago: 71750, size: 12501475}
  - {generations_ago: 74650, size: 12315975}
  - {generations_ago: 77550, size: 12094038}
  - {generations_ago: 80400, size: 7771000}
  - {generations_ago: 82300, size: 7493475}
  - {generations_ago: 84150, size: 7294700}
  - {generations_ago: 85950, size: 7201725}
  - {generations_ago: 87800, size: 7050075}
  - {generations_ago: 89600, size: 6989212}
  - {generations_ago: 91450, size: 6946863}
  - {generations_ago: 93300, size: 6901063}
  - {generations_ago: 95200, size: 6892250}
  - {generations_ago: 97100, size: 6877688}
  - {generations_ago: 102950, size: 6877662}
  - {generations_ago: 111300, size: 6877688}
  - {generations_ago: 137550, size: 6877662}
  - {generations_ago: 211700, size: 6877688}
  - {generations_ago: 220500, size: 6867387}
  - {generations_ago: 225100, size: 6864875}
  - {generations_ago: 229800, size: 6540588}
  - {generations_ago: 234400, size: 2747275}
  - {generations_ago: 236350, size: 2731100}
  - {generations_ago: 262150, size: 2731000}
  - {generations_ago: 270800, size: 2716050}
  - {generations_ago: 273850, size: 2714625}
  - {generations_ago: 280350, size: 2712950}
  - {generations_ago: 283750, size: 2707888}
  - {generations_ago: 290900, size: 2705125}
  - {generations_ago: 302700, size: 2690225}
  - {generations_ago: 306900, size: 2687600}
  - {generations_ago: 311300, size: 2679462}
  - {generations_ago: 315850, size: 2678550}
  - {generations_ago: 320600, size: 2664700}
  - {generations_ago: 325500, size: 2664650}
  - {generations_ago: 330650, size: 2654250}
  - {generations_ago: 336050, size: 2646700}
  - {generations_ago: 341650, size: 2646100}
  - {generations_ago: 347500, size: 2641675}
  - {generations_ago: 381500, size: 1589700}
  - {generations_ago: 386250, size: 1560300}
  - {generations_ago: 402000, size: 1608312}
  - {generations_ago: 408100, size: 1671563}
  - {generations_ago: 414850, size: 1712550}
  - {generations_ago: 422200, size: 1752288}
  - {generations_ago: 430300, size: 1794238}
  - {generations_ago: 439100, size: 1846362}
  - {generations_ago: 448900, size: 1949088}
  - {generations_ago: 460000, size: 2002788}
  - {generations_ago: 472300, size: 2072637}
  - {generations_ago: 486150, size: 2111838}
  - {generations_ago: 501450, size: 2224012}
  - {generations_ago: 519000, size: 2642762}
  - {generations_ago: 541900, size: 2881075}
  - {generations_ago: 569350, size: 2981100}
  - {generations_ago: 600700, size: 2696412}
  - {generations_ago: 632250, size: 1948575}
  - {generations_ago: 657750, size: 983162}
  - {generations_ago: 672200, size: 527838}
  - {generations_ago: 681000, size: 226725}
  - {generations_ago: 685300, size: 190050}
  - {generations_ago: 689500, size: 184825}
  - {generations_ago: 694200, size: 179450}
  - {generations_ago: 706200, size: 223125}
  - {generations_ago: 716100, size: 498200}
  - {generations_ago: 743800, size: 1255475}
  - {generations_ago: 833450, size: 3283950}
  - {generations_ago: 1146200, size: 622925}
  - {generations_ago: 1229250, size: 117588}
  - {generations_ago: 1252800, size: 22200}
  - {generations_ago: 1260200, size: 90825}
  - {generations_ago: 1320750, size: 481225}
