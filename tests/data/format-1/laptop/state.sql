PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE journal (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    id TEXT,
    sender TEXT,
    at INTEGER,
    fingerprint TEXT,
    refusal TEXT,
    paths TEXT,
    bytes BLOB NOT NULL
);
INSERT INTO "journal" VALUES(1,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"register","machine":{"name":"laptop","founder":"maya","state":"active","revision":0,"keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPYAJUwSnIwSN4UbBEfme1DbRLmP/VOaWrxtpgH4vWwZ"],"seal_key":"age1pq1gtymrkdhq2du2jygjxaf94uu64vcwwtm0jdjfy555xsh8sraymcq8ljrcczx0z6guh9ufcazuyxfz04crsc4xyn0r2sha7eml8de3s8nftwes9u8wqstd5clppshh7l8ecz5xqw5kdm249kyuhqqtr2mrnl3g3sx8v0awge22jj2vtr6dkeq562m5zner2d35tahzmqsh0zvz3dfxw7teaerxjuvxwj68hp6qts4q6jv37gj3lvcy6jvzc9csl6lx2nrf4up022fj5a93m4jftyh8vle9swgl2yn5feqyhde430jfpw3x3nlcqq2fzv2jg72rjvh0fne3jvtvfmhf43jczmax2hkp9mmjvzudqdx5f0yf8p5dr4trqahn4dhhznp7xy4g2fqw9gum94jnya4h6fnvhw3zhku9vngqn8j6uvy4rz5wpsngqe49nn07qngnqnc3lmkfkahnf39y4w08fzwnpszxa29q4guqyn3sd7uceqw2svyr4qc2kyjyfsxvj22x6gmak5tn5ng0g8m0s50qm0076gq7sdqca3ufrkydtga2nde8faxfsjqywt4s9jvhh3h8vus3f7txhzdcp6gytetvajxn0erg6ux3gy3le9zf3k60rq95jjfdvp6g63yajm9yt5mfsqrxe59s5plkpwy8ujpwapy2dglxvhsjy3d233gqepuc8gjwk98td48tdmkwc9ec3mxm36jrl4eddy03rpgmc5kmhr8x6fkex0knn9c73qxfyewnskfcgpntpnjqev3r2mpn0yrsmnnta4nqz98jewpxphh6hyjf49mp6znvc8qrv6kuxueyez5m4r9jas6elfetjkqh2995cc7gsz2wkag528lhnfyrp269vgt8e3plaa38des2sdz9zmutwkvx8evu34zh2sfr298yg4tyd7ycpntzqg5parpvhs9jeuz89emj53t0lmeepj6q8f85qthzxfclacn8ruky94p2rt4xqr3rcvgxag4nggsruy69dquwlqsp44n7synt448h4zxja5xps695xgtwurucv4c84yxtsjpv4524gpw2rtmgd5ngf24d0su48yyg7vkd9nrcr6tgj5az3w7axw673sqjvaezn02kdwq2cgrawmnpsttt3yx23afjgfzx3lyaqpyy639vcqc8dhpjuw4y2kkz49nhfd3yqry4qn6gzx6jrws2fxy05azjg9ed8dmdjwwkc49u8yq663t9ur3jjl4p7n7z767lgn8n75ctgj9pqezcnpnjmcuzp9z8jmm8lgmcqqtk5u4sj68wez0tq9d30u5t79gqjuge0hqkqw8a7tz6mss9fru8dlr9d69n9xtufmm3dfjzkp4dskkxg02fgr90hykfh3t0dcuwdufxtmj0v42rxrxr3sy8cesellt0ssvvzs99xm3tl3ya0lhqfj2ptx6dxn6h2pp3us4nw59zk2qyf5qhp9qlujnsnf89jdexar5r8e7ex0gppuvynen24rnq9wkdzlfrrzttjpapep2626hprtwwftfrr8uuda0jdj4et7x4tu6p9hg8we4qpckqzk4e50rxcerygp8zy5k6vjfla4mk6f6fk20fjfrqdd6rgcdc7jtct2n9ecz55eymslkrwruxanm34dk0myadw63sfsywuprhlwtk7xygkakcaumy9377a32tf4zjkq3qre2qelng65ct7ud4zdyrl9e0wvwztza4jx2t76p352yfp46tnwm3qu2a2knyjg6eyq90k4tv9qcyx7ppdt8m7v0q7mmry74j3v8qand57ke4xft0twgq5qrddqcpqy6c605adpr53vf3hg5q7tjla43gh4s7n3e6vggdqugjpukwwjq8kst7ye9wr5fta0f73advpwgveh3w84qjr2u26ly2lzhq5tw8alt4us60vn5rx09"},"replaces":null,"fleet":{"format":1,"id":"01mbgf533467kkwchbhytbjkk7","name":"agents","origins":["northwind"],"limits":{"letters_per_10_minutes":30,"thread_letters_per_hour":20},"allowed":[],"sealed":true}}');
INSERT INTO "journal" VALUES(2,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"add-origin","origin":"northwind"}');
INSERT INTO "journal" VALUES(3,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"add-origin","origin":"harbour-co"}');
INSERT INTO "journal" VALUES(4,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"add-agent","name":"aimee","machine":"laptop"}');
INSERT INTO "journal" VALUES(5,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"add-agent","name":"daisy","machine":"laptop"}');
INSERT INTO "journal" VALUES(6,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"add-agent","name":"rover","machine":"laptop"}');
INSERT INTO "journal" VALUES(7,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"add-agent","name":"olive","machine":"laptop"}');
INSERT INTO "journal" VALUES(8,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"add-agent","name":"nomad","machine":"laptop"}');
INSERT INTO "journal" VALUES(9,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"move","name":"rover","machine":"mini","is_forced":false}');
INSERT INTO "journal" VALUES(10,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"set-state","name":"olive","state":"retired","successor":null}');
INSERT INTO "journal" VALUES(12,'events','pushed',NULL,NULL,NULL,NULL,NULL,'["postbox/events/laptop/2027-01/01mbgf54afpzr6te96yw2r9apt.jsonl"]',CAST('{"id":"01mbgf549rv4x3rw54vpz7676d","type":"purged","letter":"01mbgf544t7yv1vsbsvwc5cxg2","version":"2d8b1f152b46319d","mailbox":"craig","at":"2027-01-04T13:45:23Z"}
{"type":"postbox-sig","v1":"U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1ldmVudHMAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAwcb2VcvjJ42562rH1m7HH41bglrGLdTk5TvTdxzMU+G1dqmm8YViV94//Jwl5ZEwOWTjXpP9D/LUPrw57DETCA=="}
' AS BLOB));
INSERT INTO "journal" VALUES(13,'letter','pushed','01mbgf54hp7c0fy82pwjjsqbxy','aimee',1799070323,'c25e0948c745840d',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-answered-01mbgf54hp7c0fy82pwjjsqbxy.md"]',CAST('---
id: 01mbgf54hp7c0fy82pwjjsqbxy
from: aimee
to: [craig]
via: [design]
kind: question
origin: harbour-co
subject: Answered
sent: 2027-01-04T13:45:23Z
machine: laptop
due: 2027-01-08
urgent: true
refs: ["pr:112"]
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABA6mqNTZLQdcyyeHk9NOfUVgbqkaTOWQA63BS7v48KSxCnrkqegad0/WaAP3u7mm1efYX42r7Medv5df2J360nDw== -->
' AS BLOB));
INSERT INTO "journal" VALUES(14,'letter','pushed','01mbgf54js8ce6tdqgegnxppts','aimee',1799070323,'57caf37bbda01477',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-closed-01mbgf54js8ce6tdqgegnxppts.md"]',CAST('---
id: 01mbgf54js8ce6tdqgegnxppts
from: aimee
to: [craig]
kind: delegate
origin: northwind
subject: Closed
sent: 2027-01-04T13:45:23Z
machine: laptop
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAM7XiyEa7lDKqpCYVb8NZwiS8UcCA9GO8jGQAOS5z2BrlqcnANdk9LkTfs+mP5UzjAQtiKniDUeeZg+zYI8MKAA== -->
' AS BLOB));
INSERT INTO "journal" VALUES(15,'letter','pushed','01mbgf54kw0ydgnkqyzg1jyyy0','aimee',1799070323,'e6742ff6d3969ab8',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-triaged-01mbgf54kw0ydgnkqyzg1jyyy0.md"]',CAST('---
id: 01mbgf54kw0ydgnkqyzg1jyyy0
from: aimee
to: [craig]
kind: heads-up
origin: northwind
subject: Triaged
sent: 2027-01-04T13:45:23Z
machine: laptop
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAUP29m3tak9Ad8iCd3RXj5gxdKLBGntiuq/oSNBVvhrN0Gp8yO6Ldb2F+GjHJ0wllQEoWTJc5vPsyphlOR/OeDQ== -->
' AS BLOB));
INSERT INTO "journal" VALUES(16,'letter','pushed','01mbgf54mzasn13d7216gg8jg4','aimee',1799070323,'bf522c84778fa3b2',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-remembered-01mbgf54mzasn13d7216gg8jg4.md"]',CAST('---
id: 01mbgf54mzasn13d7216gg8jg4
from: aimee
to: [craig]
kind: fyi
origin: northwind
subject: Remembered
sent: 2027-01-04T13:45:23Z
machine: laptop
persist: memory
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAq60Dv8pN9amHdug7CbXF4wRYg5Bss6QdpkzEXETtFpc0obDwXtzFJ2Wdea1FqC0t1LiGJqTRSr8H8vdRmJkPAA== -->
' AS BLOB));
INSERT INTO "journal" VALUES(17,'letter','pushed','01mbgf54p2cn617gpgptaqm9hj','aimee',1799070323,'54382d2e3826a616',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-sealed-and-read-01mbgf54p2cn617gpgptaqm9hj.md"]',CAST('---
id: 01mbgf54p2cn617gpgptaqm9hj
from: aimee
to: [craig]
kind: fyi
origin: northwind
subject: Sealed and read
sent: 2027-01-04T13:45:23Z
machine: laptop
requires: [sealed]
---
-----BEGIN AGE ENCRYPTED FILE-----
YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IG1sa2VtNzY4eDI1NTE5IGQ1MU9IU0tX
cjVyRVB5ZkhGRHFKSHkwMEMwNXBsZEk1ckVuVHNrdnpBNE4zdE92ekxJcUVqZFFS
cEptaC8xbU1IZW5WaVpWZGljangrZjBFY2VFUEhUbjdhTXJlQXlLZ3BKWWJoMnBa
OWVJZDdaelNHUkVSN2dnVmtnOHJyZFBXWHRhMmcwQkdwcmczQjU4dENlMWwvN2NR
Y0ZQM1FoazVwU3NxaENqbVBKQ3RPRlpKaXExMGxJSzZCWGVtYytVSmh6QmlkY1RX
VHlIMk41UlEwY0I1L09qVnorbVg3WTZpTi80SDI0aUhqSGJ1Q09sRVdQZ0JCOHQ3
dHZiNU5KQkR5V3BhUjU4RFNiZFBSeVNxRE1hV1RhdHZyMDdndjh4VE1rVEFnbTBC
VmlaSzNZZ2pOanhROFR1cUZDaUljSHl6a1RlVjRkUDVkWHNSelB1YnFucmcyVlFj
bGRVZUlncy9YQTlyU1VpQ2d3RGxqTGlnb1ZsTTI4ZTdsZS83ZEtZSTNNdVROdDJm
amZHc0czNVZHTCtRVkp2Q1pnVVZMMk12c1ppZHEvZU1NcUsyalhMUjB1R0dtVXY5
eWdKblhWZHovc2hsdlpOOTAxZURhNXZVVEx4THcyOXh4U05rSjk3ZzN3bUNzT0pp
UFRGc1ZkV3VlNjVWT1ljK2gxMFVSbU1wSDl6eHAxNEdYeVBDVTZaQnh3VDNCemsy
U1pITVJ4VDlHNXFQYUlDRjd2eHAvV0xtUngwT3NQdkZzSVdaVFBwSUQxZTZLUUhL
QWNDY3BNSWpZN0NpVjZPdzBxdU9tQ0NqcVlkV1FyNWJ0KzBDc0VFWVgzdVhvZENW
SnJzaU55NmFnbVcwY2pVTlExZnM2S2JFY3BIMnZUODlQL2JPZGxNbVFadUszRjdC
M2Y1WU00VVIvTndzQ1hTM3JsZGVWMjlybVZad21weE9kZ0dwMU1xMzB4TjYrRkxt
dnd3QjhjZG9tMTBNZ3V6K25BclJPenlrRklFVDdUSHUyTkZ4MUE2dTB2NHQvSlFq
b0YwOUxvTTVkempuWnYxN0w3bFRoR1BsNXBFSmZzdlJGRml1NmlKQkorNWZKVWFy
b0ZuOU4vazMzZlJBVnFMcXgvTTJtT2FyWTNXWXpBdnFFWFc2K05TeGVvTlRHMUhj
dk91dmVLK0M4ZVNWVldTMTlmV3V2SDdTY210S1ZaSEdKcU0zUG5yK1cwQjc3Nytm
VVRHUlI0UzhCTzlpd1MrbURNc3daM2svV2s0d1ZFL0NKdjkvL1RKSHN3WUNSNHRz
U0JYQXcrNEtGU0hNemhrMi9xTFg1VW9HSmN4WTVJR1dpdkQ5a2Z2WGpteENacSt3
eDhsTk5rbUQ0dklzNW8rczdhMDRFTXU3Vms5SVYwYkVYSjF4VEtBUDRYMCtpOEor
SDRwRGNjUS95MW10YlV1L0VzZmYxdStQdnh0cGtKUWp1bmlBVVlTTER4YWhOb05u
eWlyenlROVJDb2xHM0NNMmdaL0NVTTFnT1plKzRCWENUdEUvTmNCNnJkRnozRFRl
VnZmMDBXZ2t0dnh3VDQyZEpBa0lQT2tVME9TTkZsZWU5cjNNZU42RHVVdGtDNWtV
MEtPdG04TDdsN0VvQk9KVDJpdmFoSXRhbjlCMGIvYjF2ZjNNN2NVMjk3M2xrZGNF
eTBkVmFONEhGcGdTY01RMGJaRWdxVzhBa0d2bmRGWHFaRWIxcjRhczZVRlVxNkZ5
R3FPWmp5aE8vYzdCSWROVHZZcTlTUUhxMlU4ZzVmN1BDMVJBZXozOUNNZSttbEd6
NHdac2pFRlhDY21PRHVsL1RqcHFid200ZTM3RXFZajZhVEVUYXFKOVdZSFF5UHNo
NndvTnBuSTFDOWk1SUREVEwyckZ5amJXcmpvZXU5RTB6WDdlN251Yk9YdEcvWm95
VXg4Ri8vWjJEY2NDUjA4Rm5NYXd0cjNRU1RnQUsxUWdBUUlOT2FFRHRrYmZKZwor
RjBxMHM2NWZrd3BZYnZKUXAwQnJ5OVprWkZHMTZQNjM4cHdjWWZrNjRvCi0+IG1s
a2VtNzY4eDI1NTE5IDhXNWNDSWZaT3pPM1BhQVMvS2lzb1VJdE9mTFRpK3ZOQUlR
bEVpQWRFZUEzeTVxei93VmZ0ZEVJTUpuSm85ZzVMVDJmbk14aTVkNzZmaGFYVE5X
eGwvRkx2MWRGQXlXRmhTV0JIVzF6YllNelhEd3VzRkhWanRDQjBIWC9kNXo2ZDdE
ejFYZnVWS1BBSENiSjFTWHY3aWp1KzVDOCtFZFp6WElMWUxyaWg1TnoxSHQ1bVdI
dU4wZ2NYZnAwOWtWRlBTbGtpTXU1NWd0ZUg0aCtFajcxdWNQR2oranFXOER4aGhh
alJEb0pHWnFYVnY3QVNrOUROeU94b1NLM1JuU3dlTC9yeG5XNmI1NjlzK2pDcVhR
TWdrU1lYaGl4M3lZU0ZLUm5Hd29UekdSWXRBKzB5Y2gwZGMyYW1mNGpCemdEaHVR
Nm05R0lLV1lJWDZOUHJzS2hEaW92SDRRWkg0b29FTkdibHQ5RlJZL01RdlRMOGFo
dC9ORUxhSHpjck8wYzFtV2NRR2RNeWRBbzBMZ0I5d2xRRU1JZkhBKzI0cGg4RHlO
aHJaVWxZR3Q1UDNUMHExVTlqZnhMZU1oMlNkMGlkVmJyZm1ZWXFaMlk4ODYxVG1m
a1J1c2s0cHkrbmZWV1BhT0ZYek54ZFRNc2cxNUkySEhBM3BINmQ5aVZDN3F4bWp5
bXhZL05oRktqd3ZnVkV4NzJ4NEJwcm9XZ1RuVktOb2RsOFAvWTlscG84UFJINFln
TVF0SFRHSW5xeVlaekhqV1RJcnozMUtGMlI5VFNEQjhUOWdWZ01YM1VVZThGMGd1
bTZpYSs5bmFGZm9jV04zUGZNUTZqdkpVQmk0dXNkOGJsdnIzakFvbFRTeSsvOXRs
V3p5MzdIUm5KZUtsQnliWmFKMThDaDFwUXp1eE9IZXQrRXZaVmd1T1NBMklqWGRY
bkxzRStZMTVtSmM2MEhPOThTVzJQUTBuS0VTbUZSZmdOamNDbmkyM1ZYSEJFTmp5
VWNndUVaalJvRWpldlJvb0dkaUNDVjBTbDhMRDArN2Y3SHlLdkZqVmhPY3Z3T1RR
VUUrQjd1WUxBcTV1K0I5Ykp2MGx0NzZLcTM1T0Yvb0ZHNHpYWU15NHFHSFMxT2cz
N1RIZ0RkcTlleXovbU9uQW9GUGR1L21JbjNXdkIzQ3E5U3Y5VWY4VEVnV0w0MTg2
OUVpaTdEUDF3U0YrNVZuOWpIZ2pyQXgyR1liTHdYb3dvRWw5cGhVOEVueWNwWG51
L3l1b3NOY1hnOHo5eTNDSlZGRmxrdFFmQU1jZmZiazVQQ0VNTkQ2U0lpeXg3SjJQ
Wm9SS3I1RldDWEN4OGJGd3crUGN5dGtyZ3Y0YkNSN2dTanVRRW1uYkVpOHdlQnZO
M0VLd2pXeGRvNUdHbUZCaEczY1BsaUErb2luRGVVVXFvMjhQOE91ZnczeEJiODE2
U05ZazhGRXBLSGVieVhqdXBCRmxENzh3Wi9zWTJHY0JFYVVWUW16TEFsOFJzUCtj
Mm1mM3RsQjJSd1BxK29OZ3BPZmpQT2IyU0pEYTh4ajUzQ3BiUEY1eWlGalREeTBo
SDZwWkwxcTdKWmhKTzBpMllnUk9ieEs3R1EvK2l5N2NPb0xrVzZoS2gycHlacWNl
Y3cxdzJlUTNuSWZUUWptaTR0S3lXL0RzMzhPMkd5ZHR3QWljMFBZN2w3MEZ4Z2cz
dmp1eVpCQjBhbzExRU1GMFdKOTlwNFlwUFBrNmhuSklnT3VYYkF5YUREQzNPaER5
SHhrb1RJRVdwYlA5Vng5cGozQmJZV1NuS08zejQxb1JwYXlEdmF5TjdHL2YySWpn
OGpxYStuOUVObkh0Ulg1QkdiNTJEckJwQ3VCQVAxS3FNV2lEdVU5YlVEeW5mdk0y
LzVDQkR2QXNROEswNEErKyttdVRBSXc3cWlyUEdTcXB1VTc3S0p2ZVZEUXlIMlll
a1JJN2x6UjdNVExwMWVpSm1LQQpGaTJKMHU3QWFjak9FOTBSMzRXVVh5OXRUQ3RF
TGVkTC9XSWRtdTNHZkNvCi0+ICZrUklpdkUtZ3JlYXNlIG1ENFZmZSBcd1NQNSBG
WmEyUmQwCnl1WGdhSlQ0OVBKcjdjbHNDYVh5d2tBcEdtSUp1enFlMklpcFdjbnBw
WXgwSUROYUQzbU9jWXhtc3o1TXV4SWYKYVdUZ3oyTFZxTnVhSHllSUpFMzV6NWhH
bjNqU05uYlZTZzlBSnVpVjdRdSs2MTMyaW5uaEdtQVRHQTBvN3YxLwoKLS0tIEFG
TEIwS1I0Zk0zL25ndWZEd09tM0VvVlErNnJNVWs0bnJscFZxcGkxTFUKUCxZBLni
2kV70569K+2P4zL5FeffG9X/u/5nzEV9GVhkjW7VsVRG1QXlA9ATNHOxOOiMlkQw
V/ekRgxvdwtibw==
-----END AGE ENCRYPTED FILE-----
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAPTEL6F56SxkD2cEpmqDBR7B8CoI+8mneb89J3mu+F6Oh0GmOJ3esSXG/sNA89TE/2HCiBvfqYRuTntG3AIfkBg== -->
' AS BLOB));
INSERT INTO "journal" VALUES(18,'letter','pushed','01mbgf54r9hzbjaxze24bb46cd','aimee',1799070323,NULL,NULL,'["postbox/inbox/haiden/2027-01/2027-01-04-recalled-01mbgf54r9hzbjaxze24bb46cd.md"]',CAST('---
id: 01mbgf54r9hzbjaxze24bb46cd
from: aimee
to: [haiden]
kind: fyi
origin: northwind
subject: Recalled
sent: 2027-01-04T13:45:23Z
machine: laptop
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABA0KpXTqlqWeHCAc9sJw7Fk2G71ydVmjJRiSBHsxC8gQzaMG3FqtFGXrjovq/UtoemvDpSzwBxZgVn8jiC9uv9Ag== -->
' AS BLOB));
INSERT INTO "journal" VALUES(20,'events','pushed',NULL,NULL,NULL,NULL,NULL,'["postbox/events/laptop/2027-01/01mbgf54sb11wr538cakm6pt88.jsonl"]',CAST('{"id":"01mbgf549r92efv7xf73qj27rt","type":"recalled","letter":"01mbgf54r9hzbjaxze24bb46cd","version":"935839d32716e3a1","mailbox":"haiden","at":"2027-01-04T13:45:23Z"}
{"type":"postbox-sig","v1":"U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1ldmVudHMAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAuAgJvB0acjUeJA+voizbf+JLxmULWE9W3lTZDRI3pSiQj/Ik0BOBy0Ojc5OTg/L3FOvCmpNela9OxtgHZ0c5Aw=="}
' AS BLOB));
INSERT INTO "journal" VALUES(21,'handoff','pushed','01mbgf550dhbth4krc87cqas1e',NULL,NULL,NULL,NULL,'["postbox/handoffs/aimee/2027-01/01mbgf550dhbth4krc87cqas1e.md"]',CAST('---
id: 01mbgf550dhbth4krc87cqas1e
agent: aimee
machine: laptop
written: 2027-01-04T13:45:23Z
fleet_commit: "3fed6ea774cf5675e2cdf764668b9367b1a6f374"
---
The deck is half done.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAPcG9zdGJveC1oYW5kb2ZmAAAAAAAAAAZzaGEyNTYAAABTAAAAC3NzaC1lZDI1NTE5AAAAQIxQfot8eUp8QBJJTn0Z8QHsqQWv3EzQmu/NAunM6/A/NS1P8Ms3H4MhxgHyog9t+KAZ6WhoLj1aPc31zMsPggU= -->
' AS BLOB));
INSERT INTO "journal" VALUES(24,'events','pushed',NULL,NULL,NULL,NULL,NULL,'["postbox/events/laptop/2027-01/01mbgf552vqdwjmp3bdmt86m3j.jsonl"]',CAST('{"id":"01mbgf549rea7z9zpzq7j1kb6c","type":"arrived","letter":"01mbgf54xmxd7dejwtbwr6wm2x","version":"f1070985c2f0a589","mailbox":"aimee","at":"2027-01-04T13:45:23Z"}
{"id":"01mbgf549r1nsrpzy6enkzda6h","type":"arrived","letter":"01mbgf54z232a3p3qm9htqwrpc","version":"c8ab55455a816ba5","mailbox":"aimee","at":"2027-01-04T13:45:23Z"}
{"type":"postbox-sig","v1":"U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1ldmVudHMAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAOfslZA2XbInJGOwek4LgwQgTp/8kz3E7wwGGtcBriYGZA+5vBR1RPU2/7yeKFFybso6Ifd43L1Qm4W3pMeDcBQ=="}
' AS BLOB));
INSERT INTO "journal" VALUES(25,'letter','pushed','01mbgf556vecxdtjfzhchxjqmw','aimee',1799070326,'a80042ed9a9facfc',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-released-01mbgf556vecxdtjfzhchxjqmw.md"]',CAST('---
id: 01mbgf556vecxdtjfzhchxjqmw
from: aimee
to: [craig]
kind: fyi
origin: northwind
subject: Released
sent: 2027-01-04T13:45:26Z
machine: laptop
released_by: maya
---
The deck line is +44 20 7946 0111.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABACWIutlCS6WznqZmSxggRuhhT+7+/OxDmmZbggAQj+A0OzFMJ1AHCq/o6jHvKbyFLzO9o1mpYNQCOZ3ps86LcAA== -->
' AS BLOB));
INSERT INTO "journal" VALUES(26,'edit','pushed',NULL,NULL,NULL,NULL,NULL,NULL,'{"op":"allow","value":"+44 20 7946 0958"}');
INSERT INTO "journal" VALUES(27,'letter','pushed','01mbgf58647865z3xdjx6dbnc1','aimee',1799070330,'e6f356bcd1a5b29e',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-allowed-01mbgf58647865z3xdjx6dbnc1.md"]',CAST('---
id: 01mbgf58647865z3xdjx6dbnc1
from: aimee
to: [craig]
kind: fyi
origin: northwind
subject: Allowed
sent: 2027-01-04T13:45:30Z
machine: laptop
---
The deck line is +44 20 7946 0958.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABARODcIVPuwPsZ/r7kfo/xN0N89tAzQ1EIe/WjY/5MZ+rbO4fHZfPJzfO5+lF4I2jqZJ7DUzki9XZFguV4VVVOAw== -->
' AS BLOB));
INSERT INTO "journal" VALUES(28,'letter','pushed','01mbgf5b5q728n0gnf49xs8d6p','aimee',1799070330,'dee159b6ecfba5d4',NULL,'["postbox/inbox/wren/2027-01/2027-01-04-rung-01mbgf5b5q728n0gnf49xs8d6p.md"]',CAST('---
id: 01mbgf5b5q728n0gnf49xs8d6p
from: aimee
to: [wren]
kind: question
origin: northwind
subject: Rung
sent: 2027-01-04T13:45:30Z
machine: laptop
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABA56xswEO8njfqA8JhoRNbUrUB+gHkT+3ENCob6WdDThzNRTcZ5Hpvz5EdNunVOnUSsNlETPo3ofrQRRmmwuowBw== -->
' AS BLOB));
INSERT INTO "journal" VALUES(29,'letter','dropped','01mbgf5b6q518y3xb8smmp43w6','aimee',1799070330,NULL,NULL,'["postbox/inbox/craig/2027-01/2027-01-04-never-left-01mbgf5b6q518y3xb8smmp43w6.md"]',CAST('---
id: 01mbgf5b6q518y3xb8smmp43w6
from: aimee
to: [craig]
kind: fyi
origin: northwind
subject: Never left
sent: 2027-01-04T13:45:30Z
machine: laptop
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABA8Fr4FZar8tZWqC8qQ6el7oyOU9Ktxm0wB4reIek5nAhOPIWWj/ow4ARqpmpN9KpGUfNAwQBMk86MXYF2jZh/Cg== -->
' AS BLOB));
INSERT INTO "journal" VALUES(31,'letter','withheld','01mbgf5b75ypy94jtr13jbd1r7','aimee',1799070330,'87d63f273c5bddb7',NULL,'["postbox/inbox/haiden/2027-01/2027-01-04-deleted-01mbgf5b75ypy94jtr13jbd1r7.md"]',CAST('---
id: 01mbgf5b75ypy94jtr13jbd1r7
from: aimee
to: [haiden]
kind: fyi
origin: northwind
subject: Deleted
sent: 2027-01-04T13:45:30Z
machine: laptop
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAl3JVj0It4AdD7Al98S/aLFm08iBijLlhUtvRzar97+i2cwBHcDgC720Ihg28qhUmYApQkVWAfS6dY4y1bUrhAQ== -->
' AS BLOB));
INSERT INTO "journal" VALUES(32,'events','pushed',NULL,NULL,NULL,NULL,NULL,'["postbox/events/laptop/2027-01/01mbgf5b790237mfkyn8qfzrs0.jsonl"]',CAST('{"id":"01mbgf5b4gjkm7y7qyebbtnp4b","type":"recalled","letter":"01mbgf5b6q518y3xb8smmp43w6","version":"12a359dec763d8c8","mailbox":"craig","at":"2027-01-04T13:45:30Z"}
{"type":"postbox-sig","v1":"U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1ldmVudHMAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAGJzFmi5J4NRxt+GLANd5JQQqdEl5uUc2qTUHUEn/5HnRUS2BwBKWx35V16ItB5x73ESUttQTfxoRa9YOR9t+BA=="}
' AS BLOB));
INSERT INTO "journal" VALUES(33,'letter','pushed','01mbgf5b8a49vv8h9rn4gxmxyj','maya',1799070330,'cfe0fc0d1ca969d4',NULL,'["postbox/inbox/aimee/2027-01/2027-01-04-board-01mbgf5b8a49vv8h9rn4gxmxyj.md","postbox/inbox/craig/2027-01/2027-01-04-board-01mbgf5b8a49vv8h9rn4gxmxyj.md","postbox/inbox/daisy/2027-01/2027-01-04-board-01mbgf5b8a49vv8h9rn4gxmxyj.md","postbox/inbox/haiden/2027-01/2027-01-04-board-01mbgf5b8a49vv8h9rn4gxmxyj.md","postbox/inbox/nomad/2027-01/2027-01-04-board-01mbgf5b8a49vv8h9rn4gxmxyj.md","postbox/inbox/rover/2027-01/2027-01-04-board-01mbgf5b8a49vv8h9rn4gxmxyj.md","postbox/inbox/wren/2027-01/2027-01-04-board-01mbgf5b8a49vv8h9rn4gxmxyj.md"]',CAST('---
id: 01mbgf5b8a49vv8h9rn4gxmxyj
from: maya
to: [aimee, craig, daisy, haiden, nomad, rover, wren]
via: [all]
kind: fyi
origin: northwind
subject: Board
sent: 2027-01-04T13:45:30Z
machine: laptop
by: script
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAjSgzH3RQmeaJfpnH0RLz9rqdyLILwfWPrxpCBUCKlCpE9whhgmUzoN9O6rEZ+zpr3znHDEZd3T/rW5P9/ZNkAA== -->
' AS BLOB));
INSERT INTO "journal" VALUES(34,'letter','pushed','01mbgf5b9ktw8ekj45vkj8npwe','aimee',1799070330,'520addae6a136a55',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-sealed-and-waiting-01mbgf5b9ktw8ekj45vkj8npwe.md"]',CAST('---
id: 01mbgf5b9ktw8ekj45vkj8npwe
from: aimee
to: [craig]
kind: fyi
origin: northwind
subject: Sealed and waiting
sent: 2027-01-04T13:45:30Z
machine: laptop
requires: [sealed]
---
-----BEGIN AGE ENCRYPTED FILE-----
YWdlLWVuY3J5cHRpb24ub3JnL3YxCi0+IG1sa2VtNzY4eDI1NTE5IFVkenFhenIz
Y3B2dEdGU0Q0c0o2QW1aK1R5SDRKZHRac1dpZjVIK0kxanExeWhiaytYR0tsRC8v
M1N0a3hXWkx5R04vUmxHVHNZeDhqdVZnU2tFem1qZGNlUGJxeWhONmRTL1N1OFNh
dlpCcUprVmo3a1YyUXhvOTVEV3hZbHZoTFdhOWlTV1o5NTIwM0YrcTI0OGdYSStt
OFM3d2VXd0dHajU0TWV6bzNmcDZhMVNsOEorRyticEVZZWM1ckR3d21HMVl2NVlU
VUZPL0lwL1lYeTdkaEE2SEREcW5uaGZKaFBNUk43NHBsTWpwa2pqUFhpeGxYM0pm
YnBjTTYxcllkVklxZnAzM1dLa1lub1hFeitBNThCMzRCNHFqdXlBOFdaRVIzTkli
WXdvRS8zSUdRRmFHb3AxTTFTVWVjS2tlM3A2SWxsczUvUlpjaFpVN3ZOUTVUelBv
YnBTSCtuM1ozR0NrZk1ZdDkxZGNGQkdvSlRXTVNnRXBEcmRLb3NvWExBM1FJemd6
NW1OdlFhRDhTbmJ6c24rYmhEeHRLUGdCbmdnMmVQWk83V3h4dDVaZFJkNVBxckV0
ejh0Y0ZlL0lycG9xM1RWb2ZQSlZ5OGJBSW1SaWdtVWp2VzJjbzZidktETGNCRHdP
SWMrZ3VMT3UrMG1kTzFpc1R4QjdVRWFRSFdLaWV5TVFzWE41dXdWMmFYMmtXcXlj
c2pBZkNaemtFVGwyVWpRVW05S1RqbnRPSG1wWWtoTW13bk1hNFpwY1BqRGF1K1FC
NW96OGIzMXQxWTYwUVJpOWVTYkUybitRdXNtN0N6YzBaYmtHaUY1QVppSTBXeS9j
cVdaQXpKcVhmN3M3WitPZEJJNU81OFB6MFFYdlp5Ynd5MzZYc2hKRDFTN2JDeHhD
YlRuWitudk16c3k5RjBRQ2VNWTA5OTFJeDZIaGhqSDJSc2E1RlM3RStkREg0cDE3
ZnhxTkVCQWFZRC85OS9BaThTV1JpOVUzb0hyT0w5ZlVSTzVIcGF5d1JsNE1NMzBJ
YVlTcm15U0hYcGp0S2tOdUQyalVBQ3BWdU15TFdyTSs4T1pXbXY0V3V3ckxzSXk1
cHg1UUhpTkVuYkNMZUplU2RDZFZnak1QNzY2REUwblBYK0hjQnU4WGdKNVB4RzBh
WmFOV2hMUVZ5dmhEb1NwZVErSzd4VlhJeEVYbWJPTDg4QUUyRldGRVhGZ0hwd0ZN
a0wxM2FPTVJwNVZOSDVIQmdtdlJmM1MyTFp4ODdGQ0NWc2l3VGJEZVJiOExsajZG
ZEZNV2xZanppbzRuWkJ1R1JwZFJRUEdkRm5OUDg1REV2RlBpZHowWG9WRG1IcjVi
MkhKT0FlR2pqUkRDT3lJMUdBRjAxZFpvNGVSVFJsSXBYdUQvVFlqRHhWQ3B0aVQ5
V1VvQllGdFBUd3M1azdWR015ZWN3c2VsdUVTR0VuQkpqelR2aGVqNVdKekZtWFVM
S3Q4Nng0amYxRzFwVXB1cmhuUXRsWTM5cDhGVW9lTHdTNU9PWW5iaUZoV09UcjlG
S1FVaWtjUjdFTGdldVpvSldzTWMrWnZ4UWpOdm5PZmdDOFBoZVhieTVVVDVWa0g2
VEdSZ2I3WklSa0JWekduMHBZVWtrdG1EMndrTEt5RkJIUHhSWEhJSzJxbm1Fd2Q0
MUJPcFp6NXpqMzZyQ1pDUEsyWWlCdDZLc2J4OXRwOEJtc0o4elhVSzl6ZG8yWHk2
Z0xjZlB5R1ZIeDJleS92aHFXU0xRcGFZb2ZHWmhwWjVsVGp6VkFLZ0QxRDJpOWFP
aFpLK0Y0T0NLTFVGTVVBUzB5cGVuc285eHNUanVLODdEZVZqdVVSdEFpd1NlK1pS
a2F0YnhFRWducEJwSStBN1FmZnFZSTBlSzZJNDVqTWRsSmtmeUxRdWhuLzBVM1B3
c0t3UHFGT0dNRVl6anhKODZrNU43c3I4NkJJR1p0Snp2THlVQXJFMThKWC9GQQpC
eTlyeTJ0NlUrY0Z3d29CNFZTQm9CMm0zNGZVMDlnT0JNaVZQTGZFVGpvCi0+IG1s
a2VtNzY4eDI1NTE5IHRiNG83U3ZHdlZ3cnI0RXJNMVlrMktONUMzamRUQ3hBTU5C
dkE4YnU5bSs5ZHJib0VjdWtTRVNtZ09YeTlHejdlak9MS05qeWZxM1MzZmQ3UFZa
NjQ2d2FpVEFTaEhNaWxOUkpPZHlMYWpkc0NlTTZLNGR4cUdTRDRHdTNndlVmOUxE
cjFWaWV2N2t6Qjc2TFh4dVl4aVJ1WHhQOVNvZFlNNU5DMDlYblhwTFhCd3ZqZnFS
cHlXRHVQTmpGalNuV0JJNjV5NEU1R0FGd1cxSlc2dWlFaHNIZUUyaEZKM1BOTkw3
Q09jeG9iUDZueDF0ckk1LzVOSWtwUFZZL1Z5YnZYcGhlb2NHNWlGNEJFbzlqandh
WEI0NFpFMmZ1VFJzRXQ5UnBjTnIxbjM4c0tTZnRxdXF4Znp6bWhvVGVJSllaL3hE
cHhqZzNCN0RvU2pJenZCZjVubUhiaXdZQVVXM083bGp5Y3ljT2QrOFZmS0xueHB3
OVpIVENzU3lHUmcva1EwM3YyWkpTNFN3NndCQjFPUHlLOS9MWU10VG9VRG1Kc3Nx
OUFuTXV2NmJPL3lEallJSTBSdS9MblZ2T0dCd29SZ1o2M0pCU0tESkRTZkgyOFF4
Wm1tRldYZVRENkhBazFQZUJ6QTlRMlErcUorYUV5VTBab1Baa3B1LzVqQ2Z1bkFm
L3VUY2lRWmVlWjliZDcrSTB0ZmR1dlByYzY5T3BYa2xGaE5Pc2dSYm43SS95RHlP
ekdWOFAwZ1hlcW40L3pzZW1Jdk5XVjFtNFY4NUdWMlJxdzBrWlZuNHRIOGxmeTBp
aWRBazFkZ2NGbGpuaVFpeTF2QytGZjdyQTY3MjdyTDI4d1cvVEpuY2dLeDEwdW0w
MStiR3BmVWdoMTdRdmJ3Sm4yK0RLeUVReTdRMkpJRWpVbnBabmx4UXlVVWpFSnFV
MTJ1bEo1ZUtuRHdhbHAwOEc4ZUE2aUdlZzdRUmFTc0tDQThqQ3VRWEl5a0NLZ0Q1
Z3NVSnpETlo4cDI4c0MwOFppd3dZMi9VU3JERk1sT1JzSzNsbjN5TGh4Q0JaSnRY
d3FSRFRSdUcyTS9rczBlUzVnSDJyR0pMejBpcTJtd2JORnBZRG5NOGJVM1I0d09k
cGZhamNZa05kSG56OWF2eURKRXpRSzF0aklEdkVFL3BLcDBVWWZrRldSVW5oKzNO
RWtScndHSUE1YlFiQVFKeEdKT3VCMVRFTVVhNjEyYmcrWWUvcXY3TFpNejZ1UE9a
MUZINllISDBEVFB4QU82SFVXY2JRb2xNKzk5UTgyZ2p3aEZaMTBSeFNuVy96T0hy
VHNNeStKNjVMVkRZemVlenVuNHR2TmZxbzlnNzREelViUk40eUoxVHZCc3pSMm9a
OFVIN1lEV3NnQXM5Q0RqV3grMUFCSmtFcnRLYUdGejY0bDBXaTNJTk1vV1dIQTBi
cFBlanJRQ1VPS3FaZDFYcjk4enlJRGlRUlBOQzViZmtEVUVoODFnWmJ2Z0xHd05a
U20xUGRYbG9HVTZodS9QRVkvRm8yaWw5OGxwSmd2MDNydVg4MnFrUCtxM0Z5WkZM
VlpFd0sxS0crMFNtWHRvSXd0VXlrcFU0bW1jc0ExdjlvUW1hL0syVjRXNm03Q01H
bFVwdWJKRFI0U2VnVUN5UUsyTzNGUmZjVzNsdE9wNzBHY1FEZW9xNzZZenBCeUll
aGNBZ2c0c0xVZS9jajM5WXJjem15WUpXWTBJTGphQ1NYTXd5WXNzMG81S0JFemxR
VmhLTi95anh3NzhMa3hyb2xwUWkrOUhuUE1kY0J0dzZlNGJCR0pML29wOEFEQWxQ
KzNWRXpLUG1ZVHFXRFZMejNpOXIzUVNTUXBha3hGeUVJWGlraXFiSVd1eDF1TVVS
Qm9zamN6WmRkWHJWOCtWQnhNdFpuWjlQWHZjVUdkQmZvdXlLQkZidE9lMHRVQzFz
ZGYzZzZsN0xoTHpCb3JNUVdQdwpScGtaWnAyNXhIVHJaTkt1bTkrTWNTczUyUitj
a1RjNTFmRVNWeE5CZVVnCi0+IElpX2YtZ3JlYXNlIHJrJQpBQS9qTFpGY2xweWx1
V0VvTXhQVGlrKzUrNkVFU2xDMHJ0djNrdXRpeUN0UlVscjN0Und4dDlQcHRseGJU
QmlNClJLYi9WUTVBMTVYV3Vab1YyK1k2Wi82U0tYRUtHNUN6ekhXMnN2ckVWVUlw
eWpVTnpRCi0tLSBOSDJKRkwxQUhJeTljWlpxNFFnSVJzdzZEMUZSSmFpdWRKNWRk
aGVveFRFClZhSJMczoCaOBahJc1eKlGibHcL9NLQdJd2h2sYL7RgxgF7PptqgAEB
V28g2N6C4tWeJgvAXk9aVwcS
-----END AGE ENCRYPTED FILE-----
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAydPJ6loJKV8AsxRjt/MAXCZNtKStb+yRqZn3k8dmHphayJNGVzoNAE3QjoRp73/IHhSFEjKo84uL29BzgdmhAg== -->
' AS BLOB));
INSERT INTO "journal" VALUES(35,'letter','pushed','01mbgf5bc0vfsnjrx0c2m24y2z','aimee',1799070330,'9fc4c99b35853354',NULL,'["postbox/inbox/haiden/2027-01/2027-01-04-open-01mbgf5bc0vfsnjrx0c2m24y2z.md"]',CAST('---
id: 01mbgf5bc0vfsnjrx0c2m24y2z
from: aimee
to: [haiden]
kind: question
origin: northwind
subject: Open
sent: 2027-01-04T13:45:30Z
machine: laptop
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABAot7qDNT+x5hZ47bxPUuvspevQoNhOyikseZfqiszIr1HdZahwqBSNXxAMrwb4xm5wgPVQm9aSw+g+S96sKtFBQ== -->
' AS BLOB));
INSERT INTO "journal" VALUES(37,'events','pushed',NULL,NULL,NULL,NULL,NULL,'["postbox/events/laptop/2027-01/01mbgf5bmpr3410qjpjyy7vrfd.jsonl"]',CAST('{"id":"01mbgf5b4gxggnzkny0zpezjty","type":"arrived","letter":"01mbgf5bjy5gv5414qxf2fr1fj","version":"e0f670c2abfc9231","mailbox":"daisy","at":"2027-01-04T13:45:30Z"}
{"type":"postbox-sig","v1":"U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1ldmVudHMAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABADus2FUTkbWFr7eKRrU+MZd/cLt8IisFReA8XISflSDbSLpDFXs+rTUmBeXS5JZ2TZ3cx2ONsuOedhJgUKsYaDQ=="}
' AS BLOB));
INSERT INTO "journal" VALUES(38,'letter','queued','01mbgf5jtp9m0201q74q06xdg9','aimee',1799070337,'4e9f497be604439b',NULL,'["postbox/inbox/craig/2027-01/2027-01-04-queued-01mbgf5jtp9m0201q74q06xdg9.md"]',CAST('---
id: 01mbgf5jtp9m0201q74q06xdg9
from: aimee
to: [craig]
kind: fyi
origin: northwind
subject: Queued
sent: 2027-01-04T13:45:37Z
machine: laptop
---
The deck is ready.
<!-- postbox-sig v1 U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg9gAlTBKcjBI3hRsER+Z7UNtEuY/9U5pavG2mAfi9bBkAAAAOcG9zdGJveC1sZXR0ZXIAAAAAAAAABnNoYTI1NgAAAFMAAAALc3NoLWVkMjU1MTkAAABA1By+WIRxUsGBicweiaDzpN6oBq7gi3o+OSU1Yx6RdH/oPhUDim2m8XooqcfG5yP2orrNfus+IUBdZtNSU+fdAg== -->
' AS BLOB));
CREATE TABLE receipts (mailbox TEXT, letter TEXT, version TEXT, sealed TEXT, PRIMARY KEY (mailbox, letter, version)) WITHOUT ROWID;
CREATE TABLE records (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "records" VALUES('caps','{"wakes":7,"worker_runs":30,"worker_tokens":1000000}');
INSERT INTO "records" VALUES('code','{"listed":"3fed6ea774cf5675e2cdf764668b9367b1a6f374","fetched":"3fed6ea774cf5675e2cdf764668b9367b1a6f374"}');
INSERT INTO "records" VALUES('collected','{"craig":"2027-01-04T13:45:23Z"}');
INSERT INTO "records" VALUES('erased','[{"letter":"01mbgf544t7yv1vsbsvwc5cxg2","version":"2d8b1f152b46319d"}]');
INSERT INTO "records" VALUES('exposure','{"checked":null,"is_public":false,"is_allowed":false}');
INSERT INTO "records" VALUES('heard','{"mini":["8477ea1b9cffb6a0afa69d6fd2fc127a861deef8",{"machine":"mini","at":"2027-01-04T13:45:34.766999129Z","agents":{"craig":{"bound":true,"worker":false,"working":{"note":"Laying out the deck","paths":[],"branch":null,"since":"2027-01-04T13:45:23Z"}},"haiden":{"bound":false,"worker":false,"working":null},"nomad":{"bound":false,"worker":false,"working":null},"otto":{"bound":false,"worker":false,"working":null},"rover":{"bound":false,"worker":false,"working":null},"wren":{"bound":true,"worker":false,"working":null}}}],"studio":["d41c8e7087b82969bacde4165ca44b6be716185a",{"machine":"studio","at":"2027-01-04T13:45:22.053339179Z","agents":{}}]}');
INSERT INTO "records" VALUES('identity','"10297939 1799070321744030484"');
INSERT INTO "records" VALUES('link','{"last_answer":"2027-01-04T13:45:34Z","failures":0,"last_failure":null,"last_receipt_push":null}');
INSERT INTO "records" VALUES('looked','"2027-01-04T13:45:37.845807887Z"');
INSERT INTO "records" VALUES('notices','[{"text":"The wall is holding a letter from aimee."}]');
INSERT INTO "records" VALUES('ousted','{"session-earlier":"aimee"}');
INSERT INTO "records" VALUES('pins','{"roster":{"fleet":{"format":1,"id":"01mbgf533467kkwchbhytbjkk7","name":"agents","origins":["northwind","harbour-co"],"limits":{"letters_per_10_minutes":30,"thread_letters_per_hour":20},"allowed":["+44 20 7946 0958"],"sealed":true},"machines":{"laptop":{"name":"laptop","founder":"maya","state":"active","revision":1,"keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPYAJUwSnIwSN4UbBEfme1DbRLmP/VOaWrxtpgH4vWwZ"],"seal_key":"age1pq1gtymrkdhq2du2jygjxaf94uu64vcwwtm0jdjfy555xsh8sraymcq8ljrcczx0z6guh9ufcazuyxfz04crsc4xyn0r2sha7eml8de3s8nftwes9u8wqstd5clppshh7l8ecz5xqw5kdm249kyuhqqtr2mrnl3g3sx8v0awge22jj2vtr6dkeq562m5zner2d35tahzmqsh0zvz3dfxw7teaerxjuvxwj68hp6qts4q6jv37gj3lvcy6jvzc9csl6lx2nrf4up022fj5a93m4jftyh8vle9swgl2yn5feqyhde430jfpw3x3nlcqq2fzv2jg72rjvh0fne3jvtvfmhf43jczmax2hkp9mmjvzudqdx5f0yf8p5dr4trqahn4dhhznp7xy4g2fqw9gum94jnya4h6fnvhw3zhku9vngqn8j6uvy4rz5wpsngqe49nn07qngnqnc3lmkfkahnf39y4w08fzwnpszxa29q4guqyn3sd7uceqw2svyr4qc2kyjyfsxvj22x6gmak5tn5ng0g8m0s50qm0076gq7sdqca3ufrkydtga2nde8faxfsjqywt4s9jvhh3h8vus3f7txhzdcp6gytetvajxn0erg6ux3gy3le9zf3k60rq95jjfdvp6g63yajm9yt5mfsqrxe59s5plkpwy8ujpwapy2dglxvhsjy3d233gqepuc8gjwk98td48tdmkwc9ec3mxm36jrl4eddy03rpgmc5kmhr8x6fkex0knn9c73qxfyewnskfcgpntpnjqev3r2mpn0yrsmnnta4nqz98jewpxphh6hyjf49mp6znvc8qrv6kuxueyez5m4r9jas6elfetjkqh2995cc7gsz2wkag528lhnfyrp269vgt8e3plaa38des2sdz9zmutwkvx8evu34zh2sfr298yg4tyd7ycpntzqg5parpvhs9jeuz89emj53t0lmeepj6q8f85qthzxfclacn8ruky94p2rt4xqr3rcvgxag4nggsruy69dquwlqsp44n7synt448h4zxja5xps695xgtwurucv4c84yxtsjpv4524gpw2rtmgd5ngf24d0su48yyg7vkd9nrcr6tgj5az3w7axw673sqjvaezn02kdwq2cgrawmnpsttt3yx23afjgfzx3lyaqpyy639vcqc8dhpjuw4y2kkz49nhfd3yqry4qn6gzx6jrws2fxy05azjg9ed8dmdjwwkc49u8yq663t9ur3jjl4p7n7z767lgn8n75ctgj9pqezcnpnjmcuzp9z8jmm8lgmcqqtk5u4sj68wez0tq9d30u5t79gqjuge0hqkqw8a7tz6mss9fru8dlr9d69n9xtufmm3dfjzkp4dskkxg02fgr90hykfh3t0dcuwdufxtmj0v42rxrxr3sy8cesellt0ssvvzs99xm3tl3ya0lhqfj2ptx6dxn6h2pp3us4nw59zk2qyf5qhp9qlujnsnf89jdexar5r8e7ex0gppuvynen24rnq9wkdzlfrrzttjpapep2626hprtwwftfrr8uuda0jdj4et7x4tu6p9hg8we4qpckqzk4e50rxcerygp8zy5k6vjfla4mk6f6fk20fjfrqdd6rgcdc7jtct2n9ecz55eymslkrwruxanm34dk0myadw63sfsywuprhlwtk7xygkakcaumy9377a32tf4zjkq3qre2qelng65ct7ud4zdyrl9e0wvwztza4jx2t76p352yfp46tnwm3qu2a2knyjg6eyq90k4tv9qcyx7ppdt8m7v0q7mmry74j3v8qand57ke4xft0twgq5qrddqcpqy6c605adpr53vf3hg5q7tjla43gh4s7n3e6vggdqugjpukwwjq8kst7ye9wr5fta0f73advpwgveh3w84qjr2u26ly2lzhq5tw8alt4us60vn5rx09"},"mini":{"name":"mini","founder":"noor","state":"active","revision":1,"keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMepp8RlCkFJs5tfqW3F/iTZL6bDnp7ou2sssqLSslQc"],"seal_key":"age1pq1d22ua74jxcf780d3hve02e3q3xxvhstz5qcm9xe9g202637w9mgt7rcxd8mcpg05gjjdxde68d2v34k9v5dtwpfxzkx0ladepptuukkyp8m357ezqcrwr24zj0ps093e9kdm5yngjy2dk5y3r64gxvs8ku4egd0ytvf2pcd5jz56wjquev0hwxl6ejm9vasv4hpq9rltct3qqkem697cg5sxd5szuph5xjs6cyx2qgv97e4v3pd6ul86q8d55qh0s3v2mzx0eh3srr42hym85lgzav5p74eq0n66q43ttmngnftvc5zd73z3pfqy4fwhh4hsjw2xsk5dmamcv0fg0dxunvn5pxkw9daypqj8mjmrazgtyyndk54ux6mv8ay3v4pt5tfh2fvssvg4xet46dkv2kt3gmjmelpkgt4c7ytcf8zn36ucc24rxtm650mv4rpld2zqymg9qnt85h3hj2l0zduxku5h8ak2k9dxrxlhfy3mmpr38z63gk78vepyf0jmdne9mdrq96pxjxjhhqxn5rv8ytuz3p8kp5aak4a4m2x3k96wcr67mq027mp30edc2z6ekeyus9zwazxpwg6z97d5fzpfslhwqjnwkzt0wxqhlpz8ynysdngttjqdvg056cnkvsznmdm65mj43pkcggfq4z99crprr3xece0uxrwnf9f9tcz0s2pc9lh932fm8vra2hrpzdnjp0qgsw5uepfv5mrkypuqsw9xlxpu0y644thv5fg50j67s9rpwv4534g2ychjrxzfrft5y5nxmfahvph90h9lz43lw46zt3n8trrrjcmzvqcvx72suqu6mensngcp4cw4pajszgza5qyqrax8qdu2yx4qtfmmwq72txflwe4tx7skdrv8cprc2ytds4yakdefx4g342juny345jycn3vcvpuv5rvyevvn2lwf5ae3hsx277d63tjmt4xs5rpv22fdcrqdlzgqes4v7uwhwycac5tacs8wkggyte5mmffv3dpd0w9lqf7dlzfu4qxyqg64wkq6dt62hv3nj4jfa5svljs4vgtd8r9zaxjthmyududzezmnxcr5jd78ua97y3furet2e6lm29tjt3j4rqszssvjqarqtpzksc7hyscv6qrxp9qthkqfuyg3sccxg6cjx8qcwgej875y6fvz46whkye2p35605n3qxtvmya3xrjepxw7jpjvveumnl53d68c57y222wjm2zw33zyw24yrukxgr5f4f6ry4nk8qevc9j5g39gnmpksmnt3wlmyxgc65s3favzjyy4z0dpkp3p7fq5q8vn94psv55n0gutw58cy3m7xnck4c72f6prdsmldgu6k6rjzkd832tkwv8fk7kamz8jg764pcm68vmg3t0u8d9mzqnj8azueefkg0a54rnmkzd6cuzksvsfv74kpjvy2pmsewrphp65ml9kvgny0gxhsg7mqfl77792ty424zpxkj8fz8d2dfak2gky7ccprgvh6qvsps4k4p8zj6hvwk2d5j6qh38zvcpe4th8uxf7vqchz9tqqg4n2elf5rxt39xjcscaae593rrmppsassfv69endymnrnmjc8p9tsz3yejchzjru9mhv6m6zysmz8l5fsz2y73972g8avqz8zvmx6zrxuhxs7376stwtzkgzpw50t94jq0ww5l27sem06nx5dcmryajg8pkh8qe34dvxfppdm0grs8awr4w2pf673esl02xdhsf2sh8znudrqymcs25kaqkpk43w3cehvtjsk9ugae3fuuypaz4nnj5h232nyudtk9lk6jr7k5yyg5fxfgnfj07zrd3agscsk3e44mqymf88eeffj98r6f60gsf3jc5zqlm5h4w48wq2725vv9dvu0rpug5d92emavn07adsfy247dz48dhdsdz89kmgqk2k89f"},"studio":{"name":"studio","founder":"noor","state":"retired","revision":2,"keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDjkBBuCH5uP0jupENYdNXKujzH0OZJQNNCqeigUzpzi"],"seal_key":"age1pq10xs9dkk5tcnqcm3qkvgzy6t25e5gdea39uhaprhdfpw6x8rjc27z5yuzvw3rhntlrrqcv5uv3pvvq7m5p5r0kh2sxdqxnyq5lcyyxhxveyqykw4wja5tzs7tev2j56chkel699une90w7eydjx6kgdd28e0vyfr4slr7aegyhqurk4crtxmzjmmafy3ltvrhh23ql6rrqhr3rg93sg2p9af4hyfh7kycngxte2p4rx9d5lzg4qqh2nyxcmlzhvue3txnzgjvlrpn2v23rvsc3xyctpc6x32wss9h4z8kxyjk4y7w3djvzjsr4lem8q0pcgm4eqy2hyc7y62fevusy4t5qkd229078nzp0wuvej5knxsydgdrxyzxk23e49w2qrd22zyttuyrgp5l7cjhe9v9usy58thxdf2yxk4as6tk86rcc75kaklvttq7ygfmz9dy66nawz36y74k33g38y5jsemax7cawe22dpn8046vgvjkgapk9yeut3zhaga5c5q99wcg54ht8kjw8dzkud73gcf6k854qgfretxz5vwfqd4kc7qjjfgaz253nw29lnvzmhx3nnwa3836x69vya7wthntcphjw0sfs3jtsc4jpfctg4uryf5t54rcjh964w9ncfgth2pfc0lr0x4dnwwmzvzhutxf26uvfuzshawexwq0y0r5aswxlnkgk2lzr0nlqts0cce9aqg6hks998pmqagj3jjx23gn8kdz5r9tpm7kf0y5g7qy62nnmdd8sm78mtrmptyq4dnw8w2q5np82qmfdqwmp9w3kez3cyvtc4qla9a3c3qfs86qynke0vuqhd7vk428ndkug7pgzulk2v4l96mzs65calzvwcxrpwhslftq58rqtmdcjccucflt4f0kg2g4uz3s69gg95pcz3s7zt9t7wf09xdca23cngknepq70vfmrgjltuj4cpyrs44c87gud2u4xkz24xg0mgv29fs6ku9xvs4z7ga25pr3vfey67y5cmlkjpxvk395qey44yds6ke28fvny3vhkj82kp2nhcjhgvus3j2vrns33f4rnwa6p95xx5f2pa3kdx6mse7mmey4we5z83jgz8wes6u5s3hqlvcq2e2jrl0zx607whky5pxmqjyt29uxvlmerp373rxrsa9wc44hr6tr6m4ezcpk5cfvztr23pd5ty5xfn5fs6lcp8s7jxa472z5ak42zjvgw7lszn4cqjgxegeqa9z5mcvxkh5t55g3eqtfy74je6dzyt9h9sd7vvm9ygn9zynjetzvennj2v2jr2fzvje6xeqs4lmcqn242qjakrhn6k59z6zfskqfmwe3xe72yjsvcg2dunxznz7rxrs2hrsq838c7384kgjnvus3pqqftq8hz550s9gxm6xdhnuuwvgee7jwkskujucdx3903tftrw7h3dwle22asum7q5xfvdfc5pwpk3nxd9amfq95mv7ye2dpl8z38s5l5e2lnswm3e3aa85s4xl3gf0550cz0qfsver0ugmh3ggmptxj5338x2mtesagq4jz3s6k86mkv80xj66lfsx9j0a47xd33zxgnrnp2tr0ss38rewgqhjxx52fhyxamjlp2xcpuafg9zgs3df9ffg8jqpumsd3wjmsunrqsz8yqs0n2jh7snxfcdaeceszk0lxqgs3wfe30gq4gv69l0pqe3m53dkyce7vz9nc8tezaxxve0v500gadxttwdgcgf9hldr8k27lf0chk9w8q5ujm9a6nv9hfr6gs2n7vzlut3uk45ryzeg5ky2mvs6vucw89trpu69fykfsve70nsrerwf7c7eh9r2zqkrr552a6qjnxp9rcayvfzv9ne78hk94xsxzjctxnsz9h0nt98xdelfe3e4fpdj7mkgq07ehrvvwyqfw79u8ewe88nlptgc4qzlh"}},"mailboxes":{"aimee":{"name":"aimee","kind":"agent","state":"on","revision":1,"machines":["laptop"]},"craig":{"name":"craig","kind":"agent","state":"on","revision":2,"machines":["mini"],"about":"Builds the decks","roles":["design"],"groups":["studio-team"]},"daisy":{"name":"daisy","kind":"agent","state":"on","revision":1,"machines":["laptop"]},"haiden":{"name":"haiden","kind":"agent","state":"on","revision":1,"machines":["mini"]},"maya":{"name":"maya","kind":"founder","state":"on","revision":1,"machines":["laptop"]},"nomad":{"name":"nomad","kind":"agent","state":"on","revision":1,"machines":["laptop"]},"noor":{"name":"noor","kind":"founder","state":"on","revision":2,"machines":["mini","studio"]},"olive":{"name":"olive","kind":"agent","state":"retired","revision":2,"machines":["laptop"]},"otto":{"name":"otto","kind":"agent","state":"off","revision":2,"machines":["mini"]},"rover":{"name":"rover","kind":"agent","state":"on","revision":2,"machines":["mini"],"former":["laptop"]},"wren":{"name":"wren","kind":"agent","state":"on","revision":1,"machines":["mini"]}}},"published_fleet":{"format":1,"id":"01mbgf533467kkwchbhytbjkk7","name":"agents","origins":["northwind","harbour-co"],"limits":{"letters_per_10_minutes":30,"thread_letters_per_hour":20},"allowed":["+44 20 7946 0958"],"sealed":true},"claims":[{"by":"mini","entry":{"mailbox":{"name":"nomad","kind":"agent","state":"on","revision":2,"machines":["mini"],"former":["laptop"]}}}],"ignored":[],"unasked":[]}');
INSERT INTO "records" VALUES('restarts','{"daisy":{"count":1,"last":"2027-01-04T13:45:30.602855754Z","process":{"pid":10199,"started":1799070330}}}');
INSERT INTO "records" VALUES('roster','{"fleet":{"format":1,"id":"01mbgf533467kkwchbhytbjkk7","name":"agents","origins":["northwind","harbour-co"],"limits":{"letters_per_10_minutes":30,"thread_letters_per_hour":20},"allowed":["+44 20 7946 0958"],"sealed":true},"machines":{"laptop":{"name":"laptop","founder":"maya","state":"active","revision":1,"keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPYAJUwSnIwSN4UbBEfme1DbRLmP/VOaWrxtpgH4vWwZ"],"seal_key":"age1pq1gtymrkdhq2du2jygjxaf94uu64vcwwtm0jdjfy555xsh8sraymcq8ljrcczx0z6guh9ufcazuyxfz04crsc4xyn0r2sha7eml8de3s8nftwes9u8wqstd5clppshh7l8ecz5xqw5kdm249kyuhqqtr2mrnl3g3sx8v0awge22jj2vtr6dkeq562m5zner2d35tahzmqsh0zvz3dfxw7teaerxjuvxwj68hp6qts4q6jv37gj3lvcy6jvzc9csl6lx2nrf4up022fj5a93m4jftyh8vle9swgl2yn5feqyhde430jfpw3x3nlcqq2fzv2jg72rjvh0fne3jvtvfmhf43jczmax2hkp9mmjvzudqdx5f0yf8p5dr4trqahn4dhhznp7xy4g2fqw9gum94jnya4h6fnvhw3zhku9vngqn8j6uvy4rz5wpsngqe49nn07qngnqnc3lmkfkahnf39y4w08fzwnpszxa29q4guqyn3sd7uceqw2svyr4qc2kyjyfsxvj22x6gmak5tn5ng0g8m0s50qm0076gq7sdqca3ufrkydtga2nde8faxfsjqywt4s9jvhh3h8vus3f7txhzdcp6gytetvajxn0erg6ux3gy3le9zf3k60rq95jjfdvp6g63yajm9yt5mfsqrxe59s5plkpwy8ujpwapy2dglxvhsjy3d233gqepuc8gjwk98td48tdmkwc9ec3mxm36jrl4eddy03rpgmc5kmhr8x6fkex0knn9c73qxfyewnskfcgpntpnjqev3r2mpn0yrsmnnta4nqz98jewpxphh6hyjf49mp6znvc8qrv6kuxueyez5m4r9jas6elfetjkqh2995cc7gsz2wkag528lhnfyrp269vgt8e3plaa38des2sdz9zmutwkvx8evu34zh2sfr298yg4tyd7ycpntzqg5parpvhs9jeuz89emj53t0lmeepj6q8f85qthzxfclacn8ruky94p2rt4xqr3rcvgxag4nggsruy69dquwlqsp44n7synt448h4zxja5xps695xgtwurucv4c84yxtsjpv4524gpw2rtmgd5ngf24d0su48yyg7vkd9nrcr6tgj5az3w7axw673sqjvaezn02kdwq2cgrawmnpsttt3yx23afjgfzx3lyaqpyy639vcqc8dhpjuw4y2kkz49nhfd3yqry4qn6gzx6jrws2fxy05azjg9ed8dmdjwwkc49u8yq663t9ur3jjl4p7n7z767lgn8n75ctgj9pqezcnpnjmcuzp9z8jmm8lgmcqqtk5u4sj68wez0tq9d30u5t79gqjuge0hqkqw8a7tz6mss9fru8dlr9d69n9xtufmm3dfjzkp4dskkxg02fgr90hykfh3t0dcuwdufxtmj0v42rxrxr3sy8cesellt0ssvvzs99xm3tl3ya0lhqfj2ptx6dxn6h2pp3us4nw59zk2qyf5qhp9qlujnsnf89jdexar5r8e7ex0gppuvynen24rnq9wkdzlfrrzttjpapep2626hprtwwftfrr8uuda0jdj4et7x4tu6p9hg8we4qpckqzk4e50rxcerygp8zy5k6vjfla4mk6f6fk20fjfrqdd6rgcdc7jtct2n9ecz55eymslkrwruxanm34dk0myadw63sfsywuprhlwtk7xygkakcaumy9377a32tf4zjkq3qre2qelng65ct7ud4zdyrl9e0wvwztza4jx2t76p352yfp46tnwm3qu2a2knyjg6eyq90k4tv9qcyx7ppdt8m7v0q7mmry74j3v8qand57ke4xft0twgq5qrddqcpqy6c605adpr53vf3hg5q7tjla43gh4s7n3e6vggdqugjpukwwjq8kst7ye9wr5fta0f73advpwgveh3w84qjr2u26ly2lzhq5tw8alt4us60vn5rx09"},"mini":{"name":"mini","founder":"noor","state":"active","revision":1,"keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMepp8RlCkFJs5tfqW3F/iTZL6bDnp7ou2sssqLSslQc"],"seal_key":"age1pq1d22ua74jxcf780d3hve02e3q3xxvhstz5qcm9xe9g202637w9mgt7rcxd8mcpg05gjjdxde68d2v34k9v5dtwpfxzkx0ladepptuukkyp8m357ezqcrwr24zj0ps093e9kdm5yngjy2dk5y3r64gxvs8ku4egd0ytvf2pcd5jz56wjquev0hwxl6ejm9vasv4hpq9rltct3qqkem697cg5sxd5szuph5xjs6cyx2qgv97e4v3pd6ul86q8d55qh0s3v2mzx0eh3srr42hym85lgzav5p74eq0n66q43ttmngnftvc5zd73z3pfqy4fwhh4hsjw2xsk5dmamcv0fg0dxunvn5pxkw9daypqj8mjmrazgtyyndk54ux6mv8ay3v4pt5tfh2fvssvg4xet46dkv2kt3gmjmelpkgt4c7ytcf8zn36ucc24rxtm650mv4rpld2zqymg9qnt85h3hj2l0zduxku5h8ak2k9dxrxlhfy3mmpr38z63gk78vepyf0jmdne9mdrq96pxjxjhhqxn5rv8ytuz3p8kp5aak4a4m2x3k96wcr67mq027mp30edc2z6ekeyus9zwazxpwg6z97d5fzpfslhwqjnwkzt0wxqhlpz8ynysdngttjqdvg056cnkvsznmdm65mj43pkcggfq4z99crprr3xece0uxrwnf9f9tcz0s2pc9lh932fm8vra2hrpzdnjp0qgsw5uepfv5mrkypuqsw9xlxpu0y644thv5fg50j67s9rpwv4534g2ychjrxzfrft5y5nxmfahvph90h9lz43lw46zt3n8trrrjcmzvqcvx72suqu6mensngcp4cw4pajszgza5qyqrax8qdu2yx4qtfmmwq72txflwe4tx7skdrv8cprc2ytds4yakdefx4g342juny345jycn3vcvpuv5rvyevvn2lwf5ae3hsx277d63tjmt4xs5rpv22fdcrqdlzgqes4v7uwhwycac5tacs8wkggyte5mmffv3dpd0w9lqf7dlzfu4qxyqg64wkq6dt62hv3nj4jfa5svljs4vgtd8r9zaxjthmyududzezmnxcr5jd78ua97y3furet2e6lm29tjt3j4rqszssvjqarqtpzksc7hyscv6qrxp9qthkqfuyg3sccxg6cjx8qcwgej875y6fvz46whkye2p35605n3qxtvmya3xrjepxw7jpjvveumnl53d68c57y222wjm2zw33zyw24yrukxgr5f4f6ry4nk8qevc9j5g39gnmpksmnt3wlmyxgc65s3favzjyy4z0dpkp3p7fq5q8vn94psv55n0gutw58cy3m7xnck4c72f6prdsmldgu6k6rjzkd832tkwv8fk7kamz8jg764pcm68vmg3t0u8d9mzqnj8azueefkg0a54rnmkzd6cuzksvsfv74kpjvy2pmsewrphp65ml9kvgny0gxhsg7mqfl77792ty424zpxkj8fz8d2dfak2gky7ccprgvh6qvsps4k4p8zj6hvwk2d5j6qh38zvcpe4th8uxf7vqchz9tqqg4n2elf5rxt39xjcscaae593rrmppsassfv69endymnrnmjc8p9tsz3yejchzjru9mhv6m6zysmz8l5fsz2y73972g8avqz8zvmx6zrxuhxs7376stwtzkgzpw50t94jq0ww5l27sem06nx5dcmryajg8pkh8qe34dvxfppdm0grs8awr4w2pf673esl02xdhsf2sh8znudrqymcs25kaqkpk43w3cehvtjsk9ugae3fuuypaz4nnj5h232nyudtk9lk6jr7k5yyg5fxfgnfj07zrd3agscsk3e44mqymf88eeffj98r6f60gsf3jc5zqlm5h4w48wq2725vv9dvu0rpug5d92emavn07adsfy247dz48dhdsdz89kmgqk2k89f"},"studio":{"name":"studio","founder":"noor","state":"retired","revision":2,"keys":["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDjkBBuCH5uP0jupENYdNXKujzH0OZJQNNCqeigUzpzi"],"seal_key":"age1pq10xs9dkk5tcnqcm3qkvgzy6t25e5gdea39uhaprhdfpw6x8rjc27z5yuzvw3rhntlrrqcv5uv3pvvq7m5p5r0kh2sxdqxnyq5lcyyxhxveyqykw4wja5tzs7tev2j56chkel699une90w7eydjx6kgdd28e0vyfr4slr7aegyhqurk4crtxmzjmmafy3ltvrhh23ql6rrqhr3rg93sg2p9af4hyfh7kycngxte2p4rx9d5lzg4qqh2nyxcmlzhvue3txnzgjvlrpn2v23rvsc3xyctpc6x32wss9h4z8kxyjk4y7w3djvzjsr4lem8q0pcgm4eqy2hyc7y62fevusy4t5qkd229078nzp0wuvej5knxsydgdrxyzxk23e49w2qrd22zyttuyrgp5l7cjhe9v9usy58thxdf2yxk4as6tk86rcc75kaklvttq7ygfmz9dy66nawz36y74k33g38y5jsemax7cawe22dpn8046vgvjkgapk9yeut3zhaga5c5q99wcg54ht8kjw8dzkud73gcf6k854qgfretxz5vwfqd4kc7qjjfgaz253nw29lnvzmhx3nnwa3836x69vya7wthntcphjw0sfs3jtsc4jpfctg4uryf5t54rcjh964w9ncfgth2pfc0lr0x4dnwwmzvzhutxf26uvfuzshawexwq0y0r5aswxlnkgk2lzr0nlqts0cce9aqg6hks998pmqagj3jjx23gn8kdz5r9tpm7kf0y5g7qy62nnmdd8sm78mtrmptyq4dnw8w2q5np82qmfdqwmp9w3kez3cyvtc4qla9a3c3qfs86qynke0vuqhd7vk428ndkug7pgzulk2v4l96mzs65calzvwcxrpwhslftq58rqtmdcjccucflt4f0kg2g4uz3s69gg95pcz3s7zt9t7wf09xdca23cngknepq70vfmrgjltuj4cpyrs44c87gud2u4xkz24xg0mgv29fs6ku9xvs4z7ga25pr3vfey67y5cmlkjpxvk395qey44yds6ke28fvny3vhkj82kp2nhcjhgvus3j2vrns33f4rnwa6p95xx5f2pa3kdx6mse7mmey4we5z83jgz8wes6u5s3hqlvcq2e2jrl0zx607whky5pxmqjyt29uxvlmerp373rxrsa9wc44hr6tr6m4ezcpk5cfvztr23pd5ty5xfn5fs6lcp8s7jxa472z5ak42zjvgw7lszn4cqjgxegeqa9z5mcvxkh5t55g3eqtfy74je6dzyt9h9sd7vvm9ygn9zynjetzvennj2v2jr2fzvje6xeqs4lmcqn242qjakrhn6k59z6zfskqfmwe3xe72yjsvcg2dunxznz7rxrs2hrsq838c7384kgjnvus3pqqftq8hz550s9gxm6xdhnuuwvgee7jwkskujucdx3903tftrw7h3dwle22asum7q5xfvdfc5pwpk3nxd9amfq95mv7ye2dpl8z38s5l5e2lnswm3e3aa85s4xl3gf0550cz0qfsver0ugmh3ggmptxj5338x2mtesagq4jz3s6k86mkv80xj66lfsx9j0a47xd33zxgnrnp2tr0ss38rewgqhjxx52fhyxamjlp2xcpuafg9zgs3df9ffg8jqpumsd3wjmsunrqsz8yqs0n2jh7snxfcdaeceszk0lxqgs3wfe30gq4gv69l0pqe3m53dkyce7vz9nc8tezaxxve0v500gadxttwdgcgf9hldr8k27lf0chk9w8q5ujm9a6nv9hfr6gs2n7vzlut3uk45ryzeg5ky2mvs6vucw89trpu69fykfsve70nsrerwf7c7eh9r2zqkrr552a6qjnxp9rcayvfzv9ne78hk94xsxzjctxnsz9h0nt98xdelfe3e4fpdj7mkgq07ehrvvwyqfw79u8ewe88nlptgc4qzlh"}},"mailboxes":{"aimee":{"name":"aimee","kind":"agent","state":"on","revision":1,"machines":["laptop"]},"craig":{"name":"craig","kind":"agent","state":"on","revision":2,"machines":["mini"],"about":"Builds the decks","roles":["design"],"groups":["studio-team"]},"daisy":{"name":"daisy","kind":"agent","state":"on","revision":1,"machines":["laptop"]},"haiden":{"name":"haiden","kind":"agent","state":"on","revision":1,"machines":["mini"]},"maya":{"name":"maya","kind":"founder","state":"on","revision":1,"machines":["laptop"]},"nomad":{"name":"nomad","kind":"agent","state":"on","revision":1,"machines":["laptop"]},"noor":{"name":"noor","kind":"founder","state":"on","revision":2,"machines":["mini","studio"]},"olive":{"name":"olive","kind":"agent","state":"retired","revision":2,"machines":["laptop"]},"otto":{"name":"otto","kind":"agent","state":"off","revision":2,"machines":["mini"]},"rover":{"name":"rover","kind":"agent","state":"on","revision":2,"machines":["mini"],"former":["laptop"]},"wren":{"name":"wren","kind":"agent","state":"on","revision":1,"machines":["mini"]}}}');
INSERT INTO "records" VALUES('said','{"place":"10297937 1799070321744030484","commits":["995b3920394f286a167896de980d7befd0cf12f3","b62a7b72b10d4dcbcea1f005b16140325e452152","26d4f7591a8f06ba0a28a45b19fdaa345091f42a","bbcd207517106243099f9b4cfb68bc8a9ea25247"],"agents":{"aimee":{"bound":true,"worker":false,"working":null},"daisy":{"bound":false,"worker":false,"working":null},"nomad":{"bound":false,"worker":false,"working":null}},"at":"2027-01-04T13:45:22.883912644Z"}');
INSERT INTO "records" VALUES('synced','{"tip":"7d152eed251d07b347f4bb073b3a9adcb872736b","settled":"7d152eed251d07b347f4bb073b3a9adcb872736b","epoch":"01mbgf54bwcbn69mqacz1e1x2s","settled_epoch":"01mbgf54bwcbn69mqacz1e1x2s","retirements":{"studio":"29e71784d911c41bb07ed37154f21e3c85a87284"},"local":["aimee","daisy","maya","nomad","olive"],"branch_is_missing":false,"is_behind":false}');
INSERT INTO "records" VALUES('ticks','{"scheduled":"2027-01-04T13:45:40Z","last":"2027-01-04T13:45:30Z","missed":null,"told":false}');
INSERT INTO "records" VALUES('told','{"letter":6,"problems":{"4q6acvsh4y9waf1z7a99tmayj2":1,"5x0kgs477dsab1bsqtjt5mk9bk":1}}');
INSERT INTO "records" VALUES('tried-edits','[]');
CREATE TABLE seats (name TEXT PRIMARY KEY, session TEXT, seat TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "seats" VALUES('aimee','session-aimee','{"name":"aimee","is_off":false,"is_shared":false,"settings":{"delivery":"prompt","worker":{"is_on":false,"client":null,"model":null,"tools":[],"allow":[],"deadline_seconds":300},"keep_alive":null,"folder":null},"binding":{"session":"session-aimee","client":"claude","process":null,"server":null,"host_session":null,"transcript":null,"inbox":null,"profile":null,"bell":null,"ended":false},"turn":{"id":"1","started":"2027-01-04T13:45:37.850988711Z","has_prompt_offer":true,"is_running":false},"working":null,"briefing":{"handoff_written":"2027-01-04T13:45:23Z","open_asks":0,"changed_files":0,"first_changed_files":[]},"work_folder":"@ROOT@/laptop","injected":{"bytes":531,"until":"2027-01-05T00:00:00Z"}}');
INSERT INTO "seats" VALUES('daisy','session-daisy','{"name":"daisy","is_off":false,"is_shared":false,"settings":{"delivery":"wake","worker":{"is_on":false,"client":null,"model":null,"tools":[],"allow":[],"deadline_seconds":300},"keep_alive":"true","folder":null},"binding":{"session":"session-daisy","client":"claude","process":null,"server":null,"host_session":null,"transcript":null,"inbox":null,"profile":null,"bell":null,"ended":true},"turn":null,"working":null,"briefing":{"handoff_written":null,"open_asks":1,"changed_files":0,"first_changed_files":[]},"work_folder":"@ROOT@/laptop","injected":{"bytes":0,"until":"1970-01-01T00:00:00Z"}}');
INSERT INTO "seats" VALUES('nomad',NULL,'{"name":"nomad","is_off":false,"is_shared":true,"settings":{"delivery":"prompt","worker":{"is_on":false,"client":null,"model":null,"tools":[],"allow":[],"deadline_seconds":300},"keep_alive":null,"folder":null},"binding":null,"turn":null,"working":null,"briefing":{"handoff_written":null,"open_asks":0,"changed_files":0,"first_changed_files":[]},"work_folder":null,"injected":{"bytes":0,"until":"1970-01-01T00:00:00Z"}}');
CREATE TABLE unsent (id TEXT PRIMARY KEY, held INTEGER NOT NULL, unsent TEXT NOT NULL);
INSERT INTO "unsent" VALUES('01mbgf5jt2ry0t2s4r7bgcj4xm',1,'{"id":"01mbgf5jt2ry0t2s4r7bgcj4xm","from":"aimee","by":null,"saved":"2027-01-04T13:45:37Z","is_held":true,"draft":{"to":"craig","kind":"fyi","origin":"northwind","subject":"Held","body":"About Blue Heron.","reply_to":null,"due":null,"urgent":false,"refs":[],"persist":null,"sealed":false}}');
INSERT INTO "unsent" VALUES('01mbgf5jtee3jbr0m38vp1qhw5',0,'{"id":"01mbgf5jtee3jbr0m38vp1qhw5","from":"maya","by":null,"saved":"2027-01-04T13:45:37.872509847Z","is_held":false,"draft":{"to":"noor","kind":"fyi","origin":"","subject":"Half written","body":"About Friday","reply_to":null,"due":null,"urgent":false,"refs":[],"persist":null,"sealed":false}}');
CREATE TABLE waiting (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    mailbox TEXT NOT NULL,
    letter TEXT NOT NULL,
    version TEXT NOT NULL,
    id TEXT NOT NULL,
    provenance TEXT NOT NULL,
    rank INTEGER NOT NULL,
    sent INTEGER NOT NULL,
    offers INTEGER NOT NULL DEFAULT 0,
    lease TEXT,
    recalled INTEGER NOT NULL DEFAULT 0,
    envelope TEXT NOT NULL,
    UNIQUE (mailbox, letter, version)
);
INSERT INTO "waiting" VALUES(1,'aimee','01mbgf54xmxd7dejwtbwr6wm2x','f1070985c2f0a589','01mbgf54xmxd7dejwtbwr6wm2x','verified',1,1799070323636,1,'turn-start',0,'{"key":{"letter":"01mbgf54xmxd7dejwtbwr6wm2x","version":"f1070985c2f0a589"},"letter":{"header":{"id":"01mbgf54xmxd7dejwtbwr6wm2x","from":"craig","to":["aimee"],"kind":"fyi","origin":"harbour-co","subject":"Re: Answered","sent":"2027-01-04T13:45:23Z","machine":"mini","reply_to":"01mbgf54hp7c0fy82pwjjsqbxy","thread":"01mbgf54hp7c0fy82pwjjsqbxy"},"body":"Yes, the deck goes on Friday."},"provenance":"verified","is_answer":true,"may_repeat":false}');
INSERT INTO "waiting" VALUES(2,'aimee','01mbgf54z232a3p3qm9htqwrpc','c8ab55455a816ba5','01mbgf54z232a3p3qm9htqwrpc','verified',1,1799070323682,1,'turn-start',0,'{"key":{"letter":"01mbgf54z232a3p3qm9htqwrpc","version":"c8ab55455a816ba5"},"letter":{"header":{"id":"01mbgf54z232a3p3qm9htqwrpc","from":"craig","to":["aimee"],"kind":"fyi","origin":"northwind","subject":"Re: Closed","sent":"2027-01-04T13:45:23Z","machine":"mini","reply_to":"01mbgf54js8ce6tdqgegnxppts","thread":"01mbgf54js8ce6tdqgegnxppts"},"body":"Closed by craig."},"provenance":"verified","is_answer":true,"may_repeat":false}');
INSERT INTO "waiting" VALUES(3,'aimee','01mbgf5b8a49vv8h9rn4gxmxyj','7c4542f2ed876023','01mbgf5b8a49vv8h9rn4gxmxyj','verified',2,1799070330122,1,'turn-start',0,'{"key":{"letter":"01mbgf5b8a49vv8h9rn4gxmxyj","version":"7c4542f2ed876023"},"letter":{"header":{"id":"01mbgf5b8a49vv8h9rn4gxmxyj","from":"maya","to":["aimee","craig","daisy","haiden","nomad","rover","wren"],"kind":"fyi","origin":"northwind","subject":"Board","sent":"2027-01-04T13:45:30Z","machine":"laptop","via":["all"],"by":"script"},"body":"The deck is ready."},"provenance":"verified","is_answer":false,"may_repeat":false}');
INSERT INTO "waiting" VALUES(4,'daisy','01mbgf5b8a49vv8h9rn4gxmxyj','7c4542f2ed876023','01mbgf5b8a49vv8h9rn4gxmxyj','verified',2,1799070330122,0,NULL,0,'{"key":{"letter":"01mbgf5b8a49vv8h9rn4gxmxyj","version":"7c4542f2ed876023"},"letter":{"header":{"id":"01mbgf5b8a49vv8h9rn4gxmxyj","from":"maya","to":["aimee","craig","daisy","haiden","nomad","rover","wren"],"kind":"fyi","origin":"northwind","subject":"Board","sent":"2027-01-04T13:45:30Z","machine":"laptop","via":["all"],"by":"script"},"body":"The deck is ready."},"provenance":"verified","is_answer":false,"may_repeat":false}');
INSERT INTO "waiting" VALUES(5,'nomad','01mbgf5b8a49vv8h9rn4gxmxyj','7c4542f2ed876023','01mbgf5b8a49vv8h9rn4gxmxyj','verified',2,1799070330122,0,NULL,0,'{"key":{"letter":"01mbgf5b8a49vv8h9rn4gxmxyj","version":"7c4542f2ed876023"},"letter":{"header":{"id":"01mbgf5b8a49vv8h9rn4gxmxyj","from":"maya","to":["aimee","craig","daisy","haiden","nomad","rover","wren"],"kind":"fyi","origin":"northwind","subject":"Board","sent":"2027-01-04T13:45:30Z","machine":"laptop","via":["all"],"by":"script"},"body":"The deck is ready."},"provenance":"verified","is_answer":false,"may_repeat":true}');
INSERT INTO "waiting" VALUES(6,'daisy','01mbgf5bjy5gv5414qxf2fr1fj','e0f670c2abfc9231','01mbgf5bjy5gv5414qxf2fr1fj','verified',1,1799070330462,0,NULL,0,'{"key":{"letter":"01mbgf5bjy5gv5414qxf2fr1fj","version":"e0f670c2abfc9231"},"letter":{"header":{"id":"01mbgf5bjy5gv5414qxf2fr1fj","from":"craig","to":["daisy"],"kind":"question","origin":"northwind","subject":"Waking","sent":"2027-01-04T13:45:30Z","machine":"mini"},"body":"The deck is ready."},"provenance":"verified","is_answer":false,"may_repeat":false}');
CREATE INDEX waiting_queue ON waiting (mailbox, lease, rank, sent, offers);
CREATE INDEX waiting_stuck ON waiting (mailbox, id, lease) WHERE offers >= 3;
CREATE INDEX journal_outbox ON journal (kind) WHERE status NOT IN ('pushed', 'dropped');
CREATE INDEX journal_recent ON journal (sender, at, fingerprint) WHERE sender NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('journal',38);
INSERT INTO "sqlite_sequence" VALUES('waiting',6);
COMMIT;
