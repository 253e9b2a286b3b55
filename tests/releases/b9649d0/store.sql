BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
CREATE TABLE embedding (
	model TEXT NOT NULL, 
	done INTEGER NOT NULL, 
	total INTEGER NOT NULL, 
	trouble TEXT, 
	PRIMARY KEY (model)
);
CREATE TABLE identity (
	store_id TEXT NOT NULL, 
	revision BIGINT NOT NULL, secret TEXT, 
	PRIMARY KEY (store_id)
);
INSERT INTO "identity" VALUES('2a5e866332cc1007',4,'74c4403f377eda1cc3c5fe36d8c7dfe2534e8009fe4f054e6cbe9603a4502138');
CREATE TABLE imports (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	venue TEXT, 
	year INTEGER, 
	status TEXT NOT NULL, 
	started_at TEXT NOT NULL, 
	added INTEGER NOT NULL, 
	enriched INTEGER NOT NULL, 
	unchanged INTEGER NOT NULL, 
	skipped INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "imports" VALUES(1,'file-1.txt',NULL,NULL,'done','2026-12-26T07:54:20+00:00',3,0,0,0);
INSERT INTO "imports" VALUES(2,'file-2.txt',NULL,NULL,'done','2026-12-26T07:54:21+00:00',0,1,0,0);
INSERT INTO "imports" VALUES(3,'file-3.txt',NULL,NULL,'undone','2026-12-26T07:54:21+00:00',1,0,0,0);
CREATE TABLE jobs (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	state TEXT NOT NULL, 
	created_at TEXT NOT NULL, 
	options TEXT NOT NULL, 
	preview TEXT, 
	import_id INTEGER, 
	is_undo BOOLEAN NOT NULL, 
	attempts INTEGER NOT NULL, 
	done INTEGER, 
	total INTEGER, 
	trouble TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "jobs" VALUES('62ee3493f6261342','Pasted text','previewed','2026-12-26T07:54:22+00:00','{"venue":null,"year":null,"columns":{}}','{"format":"labelled text","total":1,"tried":1,"counts":{"added":1,"enriched":0,"unchanged":0,"skipped":0},"remarks":[],"more_remarks":0,"examples":[{"title":"Waiting Paper","authors":[],"authors_truncated":false,"abstract":"It waits for someone to confirm it.","area":null,"subarea":null,"venue":null,"year":null,"url":null,"doi":null,"keywords":[],"decision":null,"arxiv_id":null,"openreview_id":null,"source_id":null}]}',NULL,0,0,NULL,NULL,NULL);
CREATE TABLE list_entries (
	list_id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	assignee_id INTEGER, 
	PRIMARY KEY (list_id, paper_id), 
	FOREIGN KEY(list_id) REFERENCES lists (id), 
	FOREIGN KEY(paper_id) REFERENCES papers (id), 
	FOREIGN KEY(assignee_id) REFERENCES members (id)
);
INSERT INTO "list_entries" VALUES(1,'angvaz7eouqc',2);
INSERT INTO "list_entries" VALUES(1,'cagjptccxvmk',1);
INSERT INTO "list_entries" VALUES(1,'namcbqvpayye',1);
CREATE TABLE lists (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	name_key TEXT NOT NULL, 
	maker_id INTEGER NOT NULL, 
	created_at TEXT NOT NULL, 
	UNIQUE (name_key), 
	FOREIGN KEY(maker_id) REFERENCES members (id)
);
INSERT INTO "lists" VALUES(1,'To read','to read',1,'2026-12-26T07:54:22+00:00');
CREATE TABLE login_attempts (
	id INTEGER NOT NULL, 
	name_key TEXT NOT NULL, 
	address TEXT NOT NULL, 
	at TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE marks (
	paper_id TEXT NOT NULL, 
	member_id INTEGER NOT NULL, 
	verdict TEXT, 
	decided_at TEXT, 
	note TEXT NOT NULL, 
	PRIMARY KEY (paper_id, member_id), 
	FOREIGN KEY(paper_id) REFERENCES papers (id), 
	FOREIGN KEY(member_id) REFERENCES members (id)
);
INSERT INTO "marks" VALUES('cagjptccxvmk',1,'keep','2026-12-26T07:54:22.414464+00:00','必读, twice');
INSERT INTO "marks" VALUES('angvaz7eouqc',2,'skip','2026-12-26T07:54:22.444517+00:00','');
CREATE TABLE match_keys (
	"key" BIGINT NOT NULL, 
	record_id INTEGER NOT NULL, 
	PRIMARY KEY ("key", record_id)
)
 WITHOUT ROWID

;
INSERT INTO "match_keys" VALUES(17160003475790,3);
INSERT INTO "match_keys" VALUES(27497636605675,2);
INSERT INTO "match_keys" VALUES(27497636605675,4);
INSERT INTO "match_keys" VALUES(29127201545546,2);
INSERT INTO "match_keys" VALUES(102372508643539,2);
INSERT INTO "match_keys" VALUES(103984549308804,2);
INSERT INTO "match_keys" VALUES(117018788734133,1);
INSERT INTO "match_keys" VALUES(179261062689969,3);
INSERT INTO "match_keys" VALUES(189813854139948,4);
INSERT INTO "match_keys" VALUES(221857745504306,5);
INSERT INTO "match_keys" VALUES(232473278154050,1);
INSERT INTO "match_keys" VALUES(232473278154050,4);
INSERT INTO "match_keys" VALUES(261221251446970,1);
INSERT INTO "match_keys" VALUES(261221251446970,4);
CREATE TABLE members (
	id INTEGER NOT NULL, 
	name TEXT, 
	name_key TEXT, 
	password_hash TEXT, 
	is_admin BOOLEAN NOT NULL, 
	is_disabled BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name_key)
);
INSERT INTO "members" VALUES(1,'tavi','tavi','scrypt:32768:8:1$pNVDYEuo5ercFt1a$afcd3229cc56c51b66eb4fb866edbd9b3498b03ce7d9b0f7217175dffc0e8d3e7128ff980fd677379fa998da7778fae2d241e14b43e9dc4bf0151fce87f03fa7',1,0);
INSERT INTO "members" VALUES(2,'nela','nela','scrypt:32768:8:1$bAuxyXh7eUu3UuKU$4b9120693378cbc20e267130c327ba1b1306ee2f22522833cf7ff2c582fb20deed4e5f1c02967d341751c0a79abeb6adf815836a82ffc9f0c1715639f2dcc44e',0,0);
CREATE TABLE pairs (
	earlier INTEGER NOT NULL, 
	later INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	PRIMARY KEY (earlier, later), 
	FOREIGN KEY(earlier) REFERENCES records (id), 
	FOREIGN KEY(later) REFERENCES records (id)
);
CREATE TABLE papers (
	id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	revision BIGINT NOT NULL, 
	merged_into TEXT, 
	data TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "papers" VALUES('cagjptccxvmk',1,2,NULL,'{"id":"cagjptccxvmk","heading":"Slow Reward Drift","title":"Slow Reward Drift","authors":["Tavi Orm","Nela Brisk","Ruolan Qiu"],"authors_truncated":false,"abstract":"Agents that are paid by a learned reward model drift towards its blind spots. We measure this drift in twelve invented warehouses, find that it grows with the square root of training time, and propose a cheap audit that halves it without any additional human labels.","area":null,"subarea":null,"venue":null,"year":null,"url":null,"doi":null,"keywords":[],"decision":null,"arxiv_id":null,"openreview_id":null,"source_id":null,"appearances":[]}');
INSERT INTO "papers" VALUES('namcbqvpayye',2,1,NULL,'{"id":"namcbqvpayye","heading":"Folding Wet Laundry","title":"Folding Wet Laundry","authors":["Tavi Orm","Nela Brisk","Ruolan Qiu"],"authors_truncated":false,"abstract":"Folding wet laundry defeats most two-armed robots because the cloth clings to itself. With twenty demonstrations and a fingertip sensor, our controller separates the layers and folds towels, shirts and sheets at a steady pace.","area":"Robotics","subarea":"Cloth","venue":"Grip","year":2025,"url":null,"doi":"10.5555/grip.1","keywords":[],"decision":null,"arxiv_id":null,"openreview_id":null,"source_id":null,"appearances":[{"venue":"Grip","year":2025}]}');
INSERT INTO "papers" VALUES('angvaz7eouqc',3,1,NULL,'{"id":"angvaz7eouqc","heading":"潮汐传感器的校准","title":"潮汐传感器的校准","authors":["邱若岚"],"authors_truncated":false,"abstract":null,"area":null,"subarea":null,"venue":null,"year":null,"url":null,"doi":null,"keywords":[],"decision":"Accept (oral)","arxiv_id":null,"openreview_id":null,"source_id":null,"appearances":[]}');
INSERT INTO "papers" VALUES('7bhcxesnxodu',5,4,NULL,NULL);
CREATE TABLE records (
	id INTEGER NOT NULL, 
	fingerprint TEXT NOT NULL, 
	paper_id TEXT NOT NULL, 
	first_paper_id TEXT NOT NULL, 
	data TEXT NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (fingerprint)
);
INSERT INTO "records" VALUES(1,'cagjptccxvmkuatwzyx5hkyt','cagjptccxvmk','cagjptccxvmk','{"title":null,"authors":["Tavi Orm","Nela Brisk"],"authors_truncated":true,"abstract":"Agents that are paid by a learned reward model drift towards its blind spots. We measure this drift in twelve invented warehouses, find that it grows with the square root of training time, and propose a cheap audit that halves it without any additional human labels.","area":null,"subarea":null,"venue":null,"year":null,"url":null,"doi":null,"keywords":[],"decision":null,"arxiv_id":null,"openreview_id":null,"source_id":null}');
INSERT INTO "records" VALUES(2,'namcbqvpayyeifpcvxtnyfse','namcbqvpayye','namcbqvpayye','{"title":"Folding Wet Laundry","authors":["Tavi Orm","Nela Brisk","Ruolan Qiu"],"authors_truncated":false,"abstract":"Folding wet laundry defeats most two-armed robots because the cloth clings to itself. With twenty demonstrations and a fingertip sensor, our controller separates the layers and folds towels, shirts and sheets at a steady pace.","area":"Robotics","subarea":"Cloth","venue":"Grip","year":2025,"url":null,"doi":"10.5555/grip.1","keywords":[],"decision":null,"arxiv_id":null,"openreview_id":null,"source_id":null}');
INSERT INTO "records" VALUES(3,'angvaz7eouqcmbmnsjjvhc3s','angvaz7eouqc','angvaz7eouqc','{"title":"潮汐传感器的校准","authors":["邱若岚"],"authors_truncated":false,"abstract":null,"area":null,"subarea":null,"venue":null,"year":null,"url":null,"doi":null,"keywords":[],"decision":"Accept (oral)","arxiv_id":null,"openreview_id":null,"source_id":null}');
INSERT INTO "records" VALUES(4,'kyhcclinbrhjjht4qpqpmsiq','cagjptccxvmk','cagjptccxvmk','{"title":"Slow Reward Drift","authors":["Tavi Orm","Nela Brisk","Ruolan Qiu"],"authors_truncated":false,"abstract":"Agents that are paid by a learned reward model drift towards its blind spots. We measure this drift in twelve invented warehouses, find that it grows with the square root of training time, and propose a cheap audit that halves it without any additional human labels.","area":null,"subarea":null,"venue":null,"year":null,"url":null,"doi":null,"keywords":[],"decision":null,"arxiv_id":null,"openreview_id":null,"source_id":null}');
INSERT INTO "records" VALUES(5,'7bhcxesnxodupscjdwzhdqsm','7bhcxesnxodu','7bhcxesnxodu','{"title":"A Mistake","authors":[],"authors_truncated":false,"abstract":null,"area":null,"subarea":null,"venue":null,"year":null,"url":null,"doi":null,"keywords":[],"decision":null,"arxiv_id":null,"openreview_id":null,"source_id":null}');
CREATE TABLE saved_searches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	member_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	"query" TEXT NOT NULL, 
	seen INTEGER NOT NULL, 
	feed_digest TEXT, 
	created_at TEXT NOT NULL, 
	FOREIGN KEY(member_id) REFERENCES members (id), 
	UNIQUE (feed_digest)
);
INSERT INTO "saved_searches" VALUES(1,1,'Drift','q=%E6%BC%82%E7%A7%BB',3,'57e047aa6ab7f87f3f7f4de3349b7cecffcf6939ebf3a875eb236725a960c0bd','2026-12-26T07:54:22+00:00');
CREATE TABLE sightings (
	import_id INTEGER NOT NULL, 
	record_id INTEGER NOT NULL, 
	file TEXT NOT NULL, 
	line INTEGER NOT NULL, 
	PRIMARY KEY (import_id, record_id), 
	FOREIGN KEY(import_id) REFERENCES imports (id), 
	FOREIGN KEY(record_id) REFERENCES records (id)
)
 WITHOUT ROWID

;
INSERT INTO "sightings" VALUES(1,1,'file-1.txt',1);
INSERT INTO "sightings" VALUES(1,2,'file-1.txt',2);
INSERT INTO "sightings" VALUES(1,3,'file-1.txt',3);
INSERT INTO "sightings" VALUES(2,4,'file-2.txt',1);
CREATE TABLE spellings (
	name_key TEXT NOT NULL, 
	spelling TEXT NOT NULL, 
	papers INTEGER NOT NULL, 
	PRIMARY KEY (name_key, spelling)
)
 WITHOUT ROWID

;
INSERT INTO "spellings" VALUES('nela brisk','Nela Brisk',2);
INSERT INTO "spellings" VALUES('ruolan qiu','Ruolan Qiu',2);
INSERT INTO "spellings" VALUES('tavi orm','Tavi Orm',2);
INSERT INTO "spellings" VALUES('邱若岚','邱若岚',1);
CREATE TABLE terms (
	chinese TEXT NOT NULL, 
	english TEXT NOT NULL, 
	PRIMARY KEY (chinese)
);
INSERT INTO "terms" VALUES('漂移','drift');
CREATE TABLE tokens (
	id INTEGER NOT NULL, 
	member_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	label TEXT NOT NULL, 
	created_at TEXT NOT NULL, 
	expires_at TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(member_id) REFERENCES members (id), 
	UNIQUE (digest)
);
INSERT INTO "tokens" VALUES(1,1,'e90d8fa82e38a6bb17286e5ca20bd8a05c69f05acd9ee41a2ff0deafcdd4e2cf','','2026-12-26T07:54:21+00:00',NULL);
INSERT INTO "tokens" VALUES(2,2,'f80d2b1a25e6713eedf1478fed93ed3285345e21729880077ccdd76afbb97f54','','2026-12-26T07:54:22+00:00',NULL);
INSERT INTO "tokens" VALUES(3,1,'2183cf12a93f140d71fb4d3ddfb064ad65a4c4771d9216d4cfb82c78aebdf51a','','2026-12-26T07:54:22+00:00','2027-01-25T07:54:22+00:00');
CREATE TABLE upload_chunks (
	job_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (job_id, number), 
	FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "upload_chunks" VALUES('62ee3493f6261342',0,X'5469746C653A2057616974696E672050617065720A41627374726163743A20497420776169747320666F7220736F6D656F6E6520746F20636F6E6669726D2069742E');
CREATE TABLE vectors (
	paper_id TEXT NOT NULL, 
	model TEXT NOT NULL, 
	revision BIGINT NOT NULL, 
	text_hash BIGINT NOT NULL, 
	vector BLOB, 
	PRIMARY KEY (paper_id), 
	FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE INDEX ix_papers_merged_into ON papers (merged_into);
CREATE INDEX ix_papers_revision ON papers (revision);
CREATE INDEX ix_records_paper_id ON records (paper_id);
CREATE INDEX ix_sightings_record_id ON sightings (record_id);
CREATE INDEX ix_pairs_later ON pairs (later);
CREATE INDEX ix_list_entries_paper_id ON list_entries (paper_id);
CREATE INDEX ix_jobs_state ON jobs (state);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('lists',1);
INSERT INTO "sqlite_sequence" VALUES('saved_searches',1);
COMMIT;
